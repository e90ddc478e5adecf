"""A made-up collection with known answers, for the demo, the tests and the benchmarks."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

POST_COLUMNS = ["id", "author", "created_at", "text", "lang", "lat", "lon", "profile_location"]


class Town(NamedTuple):
    region: str
    profile: str
    lat: float
    lon: float
    share: float
    slang: str  # made up, so that only learning from the collection can place it


TOWNS = (
    Town("US-CA", "Los Angeles, CA", 34.05, -118.24, 0.20, "zorpa quilby snerk"),
    Town("US-TX", "Houston, TX", 29.76, -95.37, 0.18, "brindo yaffle wozzit"),
    Town("US-NY", "Buffalo, NY", 42.89, -78.88, 0.15, "glimmox tarvel frizbo"),
    Town("US-FL", "Miami, FL", 25.77, -80.19, 0.12, "plinko vashti dremble"),
    Town("US-IL", "Chicago, IL", 41.88, -87.63, 0.11, "krunsk molvy jibbet"),
    Town("US-WA", "Seattle, WA", 47.61, -122.33, 0.09, "swindel orbix plooty"),
    Town("US-GA", "Atlanta, GA", 33.75, -84.39, 0.08, "fennik garbo thrumly"),
    Town("US-CO", "Denver, CO", 39.74, -104.98, 0.07, "huxel nimbo crandle"),
)
TOPICS = {
    "vaccines": "vaccine dose clinic booster appointment pharmacy nurse shot immunity "
    "needle eligible jab",
    "schools": "school teacher classroom homework students lessons exams term principal "
    "pupils campus grades",
    "groceries": "grocery shelves flour pasta checkout supermarket rice aisle delivery "
    "basket eggs bread",
    "transport": "bus train commute traffic station timetable platform driver fare "
    "subway route tickets",
    "work": "office salary manager meeting deadline payroll colleagues shift contract "
    "overtime desk hiring",
    "floods": "flood storm rain river sandbags levee evacuation shelter forecast "
    "drainage water rescue",
}
MOODS = (
    (
        "this is awful",
        "so angry",
        "I hate it",
        "what a terrible day",
        "feeling miserable",
        "worst ever",
    ),
    ("update", "as of today", "details to follow", "this week", "at noon", "see the notice"),
    (
        "this is wonderful",
        "so happy",
        "I love it",
        "what a great day",
        "feeling thankful",
        "best ever",
    ),
)
JUNK_PROFILES = ("the moon", "Worldwide", "in your heart", "she/her", "wherever the coffee is")
JOINERS = ("and the", "with our", "about the", "for my", "at the", "after the", "near a", "or some")

FIRST_DAY = datetime(2024, 3, 4, tzinfo=UTC)  # a Monday
WEEKS = 10
# From this week, counted from 0, floods become this region's main topic and its mood drops.
CRISIS_REGION, CRISIS_WEEK = "US-TX", 6


def generate(authors: int = 6000, *, seed: int = 0) -> pl.DataFrame:
    """Return POST_COLUMNS, and the truth in `true_region`, `true_topic` and `true_mood`.

    1% of authors geotag, 25% name their town in their profile, and 20% write something else there.
    """
    random = np.random.default_rng(seed)
    towns = pl.DataFrame(TOWNS, orient="row")
    home = np.sort(random.choice(len(TOWNS), authors, p=towns["share"].to_numpy()))
    names = pl.select(pl.format("synthetic_{}", pl.Series(random.permutation(authors)))).to_series()
    habit = random.random(authors)
    author = random.permutation(np.repeat(np.arange(authors), random.geometric(0.18, authors)))
    size, town = len(author), home[author]

    def pick(options: Any, row: NDArray[Any] | int = 0) -> pl.Series:
        """Choose from one row of a table of strings, for each post."""
        table = np.atleast_2d(options)
        return pl.Series(table.ravel()).gather(
            row * table.shape[1] + random.integers(table.shape[1], size=size)
        )

    def sometimes(rate: float, words: pl.Series) -> pl.Expr:
        return pl.when(pl.Series(random.random(size) < rate)).then(words)

    second = np.sort(random.integers(WEEKS * 7 * 86_400, size=size))
    in_crisis = (towns["region"].to_numpy()[town] == CRISIS_REGION) & (
        second >= CRISIS_WEEK * 7 * 86_400
    )
    topic = random.choice(len(TOPICS), size, p=[0.25, 0.21, 0.19, 0.16, 0.13, 0.06])
    topic[in_crisis & (random.random(size) < 0.5)] = list(TOPICS).index("floods")
    mood = random.choice(3, size, p=[0.2, 0.35, 0.45])
    mood[in_crisis & (random.random(size) < 0.55)] = 0
    # Authors are numbered by town, so a near number is mostly a neighbour.
    friend = names.gather((author + random.integers(1, 40, size)) % authors)
    # Local words travel: a fifth of their uses come from somewhere else.
    voice = np.where(random.random(size) < 0.8, town, random.integers(len(TOWNS), size=size))
    vocabulary = [words.split() for words in TOPICS.values()]
    parts = [
        sometimes(0.25, "@" + friend),
        *(
            word
            for _ in range(2)
            for word in (pick(vocabulary, topic), pick(JOINERS), pick(vocabulary, topic))
        ),
        sometimes(0.04, "in " + towns["profile"].str.split(",").list.first().gather(voice)),
        pl.lit("-"),
        pick(MOODS, mood),
        sometimes(0.3, pick([t.slang.split() for t in TOWNS], voice)),
    ]
    own_habit, own_town = pl.lit(pl.Series(habit[author])), towns[town]

    def near(axis: str) -> pl.Expr:
        return (
            pl.when(own_habit < 0.01).then(own_town[axis] + random.normal(0, 0.01, size)).round(4)
        )

    return pl.select(
        id=pl.int_range(size).cast(pl.String),
        author=names.gather(author),
        created_at=FIRST_DAY + pl.duration(seconds=pl.lit(second)),
        text=pl.concat_str(parts, separator=" ", ignore_nulls=True),
        lang=pl.lit("en"),
        lat=near("lat"),
        lon=near("lon"),
        profile_location=pl.when(own_habit.is_between(0.005, 0.255))
        .then(own_town["profile"])
        .when(own_habit > 0.8)
        .then(pl.Series(JUNK_PROFILES).gather(author % len(JUNK_PROFILES))),
        true_region=own_town["region"],
        true_topic=pl.Series(list(TOPICS)).gather(topic),
        true_mood=pl.Series(["negative", "neutral", "positive"]).gather(mood),
    )


def flood_calls(seed: int = 0) -> pl.DataFrame:
    """Return an outside series: calls for help that follow the crisis region's gloom by a week."""
    gloom = (
        generate(seed=seed)
        .filter(true_region=CRISIS_REGION)
        .group_by("author", date=pl.col("created_at").dt.date().dt.truncate("1w"))
        .agg(share=(pl.col("true_mood") == "negative").mean())
        .group_by("date")
        .agg(pl.mean("share"))
    )
    return gloom.sort("date").select(
        region=pl.lit(CRISIS_REGION),
        date=pl.col("date") + pl.duration(weeks=1),
        calls=(400 * pl.col("share")).round().cast(pl.Int64),
    )
