"""Alerts: how often they find a planted drop in mood, and how often they cry wolf.

python benchmarks/alerts.py DATA [--trials 20] [--only NAME] [--power]
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from common import data_parser

import isogloss
from isogloss import synthetic
from isogloss.estimate import tally
from isogloss.estimate.alerts import find_alerts
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.table import estimate
from isogloss.places.atlas import load_atlas
from isogloss.read import read_posts
from isogloss.stats.splits import draws
from isogloss.tasks.locate import Locating
from isogloss.tasks.locate.evidence import collect_evidence
from isogloss.tasks.locate.roster import Roster
from isogloss.tasks.locate.whereabouts import Whereabouts

TOPICS = 8
SOURED = (0.2, 0.4)  # the share of a region's posts that turn negative, for one period
SIZES = {"30 to 99": (30, 100), "100 to 299": (100, 300), "300 or more": (300, np.inf)}


@dataclass(frozen=True)
class Scored:
    """A collection after the slow steps, none of which looks at a date."""

    posts: pl.DataFrame
    where: Whereabouts
    period: str

    @classmethod
    def of(cls, source: pl.DataFrame | list[Path], period: str) -> "Scored":
        atlas = load_atlas()
        locating = Locating(atlas)
        with read_posts(source) as collection:
            posts = collection.posts
            evidence = collect_evidence(posts, atlas, locating.locator.ngrams("author"), "author")
            where = locating.fit(evidence).whereabouts()
            table = posts.table.select("created_at").collect()
            table = table.with_columns(
                isogloss.sentiment(source).select("p_positive", "p_negative"),
                author=Roster.of(posts).of_post,
                topic=isogloss.topics(source, topics=TOPICS).posts["topic"],
            )
        return cls(table, where, period)

    def tables(self, posts: pl.DataFrame) -> tuple:
        counted = tally.count(posts, "UTC")
        calendar = Calendar.of(counted.group_by("day").agg(pl.sum("posts")), self.period)
        crowd = Crowd.of(counted, self.where)
        return crowd, calendar, estimate(crowd, calendar, TOPICS)

    def alerts(self, posts: pl.DataFrame) -> pl.DataFrame:
        return find_alerts(*self.tables(posts))

    def swapped(self, seed: int) -> pl.DataFrame:
        """Posts trade dates. Each day keeps its number of posts, and so any surge in the total."""
        return self.posts.with_columns(pl.col("created_at").shuffle(seed))

    def redrawn(self, seed: int) -> pl.DataFrame:
        """Each post gets any moment in the span, so that nothing changes over time."""
        moments = self.posts["created_at"].cast(pl.Int64)
        span = moments.quantile([0.01, 0.99])
        drawn = np.random.default_rng(seed).uniform(*span, len(moments)).astype(np.int64)
        return self.posts.with_columns(created_at=pl.Series(drawn).cast(pl.Datetime("us", "UTC")))


def false_alarms(scored: Scored, trials: int) -> tuple[int, int]:
    redrawn = sum(scored.alerts(scored.redrawn(seed)).height > 0 for seed in range(trials))
    swapped = (scored.alerts(scored.swapped(seed)) for seed in range(trials))
    return redrawn, sum(a.remove(region="all", kind="volume_surge").height > 0 for a in swapped)


def planted(scored: Scored, trials: int) -> list[dict]:
    """Sour one cell of each size at a time, on the real dates and among the real events."""
    _, calendar, estimates = tables = scored.tables(scored.posts)
    where = scored.where
    before = find_alerts(*tables).filter(kind="mood_drop")
    whole = calendar.periods.with_row_index("number").filter(pl.col("note").is_null())
    cells = (
        estimates.filter(pl.col("region").str.contains("-"), topic="all")
        .drop_nulls("positive")
        .join(whole[7 if scored.period == "day" else 3 :], on="period", maintain_order="left")
        .join(before, on=["region", "period"], how="anti", maintain_order="left")
    )
    period = calendar.numbered(
        scored.posts.select(day=pl.col("created_at").dt.date()).with_row_index()
    )
    period = period.sort("index")["period"].fill_null(-1).to_numpy()
    random, results = np.random.default_rng(0), []
    for size, (least, most) in SIZES.items():
        fitting = cells.filter(pl.col("authors").is_between(least, most, "left"))
        for trial in range(trials * len(SOURED) if fitting.height else 0):
            cell = fitting.row(random.integers(fitting.height), named=True)
            share = SOURED[trial % len(SOURED)]
            # Who really lives there is drawn from the locator's probabilities.
            chance = where.chances[:, [where.regions.index_of(cell["region"])]].toarray()[:, 0]
            lives_there = (random.random(len(chance)) < chance)[scored.posts["author"]]
            hit = lives_there & (period == cell["number"]) & (random.random(len(period)) < share)
            sour = pl.when(pl.Series(hit) & pl.col("p_positive").is_not_null())
            after = scored.tables(
                scored.posts.with_columns(
                    p_positive=sour.then(0.05).otherwise("p_positive"),
                    p_negative=sour.then(0.8).otherwise("p_negative"),
                )
            )
            found = find_alerts(*after).filter(kind="mood_drop")
            new = found.join(before, on=["region", "period"], how="anti")
            same = after[2].filter(region=cell["region"], period=cell["period"], topic="all")
            fall = cell["positive"] - cell["negative"] - (same["positive"] - same["negative"])[0]
            right = new.filter(region=cell["region"], period=cell["period"]).height
            stray = new.remove(region="all", period=cell["period"]).height > right
            results.append(
                {"authors": size, "soured": share, "fall": fall, "found": right, "strays": stray}
            )
    return results


def real_collections(data: Path) -> dict:
    def cikm() -> pl.DataFrame:
        posts = pl.read_parquet(data / "cikm2010" / "posts.parquet")
        keeps_profile = pl.Series(draws(posts["author"], 0) < 0.3)
        return posts.with_columns(pl.when(keeps_profile).then("profile_location"))

    return {
        "covid19senti": (lambda: sorted((data / "covid19senti").glob("*.csv")), "day"),
        "geocov19": (lambda: pl.read_parquet(data / "geocov19" / "posts.parquet"), "week"),
        "cikm2010": (cikm, "week"),
    }


def generated(seed: int) -> Scored:
    return Scored.of(synthetic.generate(seed=seed).select(synthetic.POST_COLUMNS), "week")


def report_generated(trials: int, collections: int = 10) -> None:
    found = strays = 0
    alarms = np.zeros(2, int)
    for seed in range(collections):
        scored = generated(seed)
        tables = scored.tables(scored.posts)
        onset = tables[1].periods["period"][synthetic.CRISIS_WEEK]
        alerts = find_alerts(*tables)
        found += alerts.filter(
            region=synthetic.CRISIS_REGION, period=onset, kind="mood_drop"
        ).height
        true = pl.col("region").is_in([synthetic.CRISIS_REGION, "all"]) & (
            pl.col("period") >= onset
        )
        strays += alerts.remove(true).height > 0
        alarms += false_alarms(scored, trials // 4)
    print(f"generated: the drop is found in {found} of {collections}, with strays in {strays}")
    print(f"generated: false alarms, redrawn and swapped: {alarms} of {trials // 4 * collections}")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--only")
    parser.add_argument("--power", action="store_true", help="also plant drops in real posts")
    arguments = parser.parse_args()
    if arguments.only in (None, "generated"):
        report_generated(arguments.trials)
    for name, (load, period) in real_collections(arguments.data).items():
        if arguments.only in (None, name):
            scored = Scored.of(load(), period)
            raised = scored.alerts(scored.posts)["kind"].value_counts().sort("kind").rows()
            print(f"{name}, by {period}: raises {dict(raised)}")
            alarms = false_alarms(scored, arguments.trials)
            print(f"{name}: false alarms, redrawn and swapped: {alarms} of {arguments.trials}")
            if not arguments.power:
                continue
            power = pl.DataFrame(planted(scored, arguments.trials))
            print(power.group_by("authors", "soured", maintain_order=True).mean(), flush=True)


if __name__ == "__main__":
    main()
