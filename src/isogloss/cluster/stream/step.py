"""The one step that both engines take: from new posts and a memory to rows and more memory."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

import polars as pl

from isogloss.cluster.stream import memory
from isogloss.cluster.stream.memory import HAS_ANSWER, PLACE, SERIALS, as_memory
from isogloss.cluster.stream.placing import place
from isogloss.cluster.stream.rules import Rules
from isogloss.estimate.calendar import PERIODS
from isogloss.parallel import together
from isogloss.posts import POST_SCHEMA, Posts
from isogloss.tasks.dialect import CLASSES
from isogloss.tasks.topics.methods.base import NO_TOPIC
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens

OUTPUT = pl.Schema(
    {
        **dict.fromkeys(("id", "author"), pl.String()),
        "created_at": pl.Datetime("us", "UTC"),
        **dict.fromkeys(("lang", "country", "region", "city"), pl.String()),
        **dict.fromkeys(("lat", "lon", "confidence"), pl.Float64()),
        "sentiment": pl.String(),
        **dict.fromkeys(("p_negative", "p_neutral", "p_positive"), pl.Float64()),
        "dialect": pl.String(),
        "dialect_confidence": pl.Float64(),
        "topic": pl.Int32(),
        "late": pl.Boolean(),
        "partition": pl.Int32(),
        "offset": pl.Int64(),
    }
)
COPY = "a copy or an edit of a recent post"
_EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)
_CLOCK_ERROR = timedelta(days=1)

News = dict[str, Any]  # counts that add up with `stats.totals.added`, over batches and executors


@dataclass(frozen=True)
class Batch:
    """All else that a step depends on, so that taking it again gives the same."""

    number: int
    now: datetime
    closed_before: date | None


class Taken(NamedTuple):
    posts: pl.DataFrame  # OUTPUT
    remembered: pl.DataFrame  # MEMORY, to add to the old
    news: News


def step(arrived: pl.DataFrame, remembered: pl.DataFrame, rules: Rules, batch: Batch) -> Taken:
    """`remembered` holds every remembered post of these authors, in order, and a few of others."""
    key = pl.col("key")
    is_new = key.is_first_distinct() & ~key.is_in(remembered["key"].drop_nulls().implode())
    posts = arrived.sort("partition", "offset", maintain_order=True).filter(key.is_null() | is_new)
    copies = (
        {"duplicates": {COPY: arrived.height - posts.height}}
        if posts.height < arrived.height
        else {}
    )
    if posts.is_empty():
        return Taken(OUTPUT.to_frame(), as_memory(posts), {"records": copies})
    posts = _dated(posts, rules, batch)
    (answers, found), scores = together(
        lambda: _places(as_memory(memory.shortened(posts)), remembered, rules),
        lambda: _scores(posts, rules),
    )
    posts = posts.hstack(scores)
    rows = posts.drop("lat", "lon").join(answers, on="who", how="left", maintain_order="left")
    output = rows.rename({"home_lat": "lat", "home_lon": "lon"}).select(*OUTPUT)
    new = _with_answers(as_memory(memory.shortened(posts)), found)
    return Taken(output, new, _news(posts) | {"records": copies})


def _places(
    new: pl.DataFrame, remembered: pl.DataFrame, rules: Rules
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the place of each author of the new posts, and the answers that are new."""
    known, active = pl.concat([remembered, new]), pl.col("who").is_in(new["who"].implode())
    due = memory.outgrown(known.select(*memory.GROWTH_SIGNS).filter(active))
    is_due, evidence = pl.col("who").is_in(due.implode()), known.select("who", *POST_SCHEMA)
    found = new.select("who", *memory.ANSWER).clear()
    if (rows := memory.newest(evidence.filter(is_due))).height:
        wanted = max(0, memory.CONTEXT_POSTS - rows.height)
        others = evidence.remove(is_due) if wanted else evidence.clear()
        found = place(rows, others.drop_nulls("who").tail(wanted), rules)
    earlier = known.select("who", *PLACE).filter(known.select(HAS_ANSWER & active).to_series())
    answers = pl.concat([earlier, found.select("who", *PLACE)])
    return answers.unique("who", keep="last"), found


def _scores(posts: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    def score(batch: pl.DataFrame, tokens: Tokens, _: int) -> pl.DataFrame:
        found = rules.dialect.chances(tokens, batch["lang"])
        dialects = rules.dialect.answers(found)
        # Estimates know the bundled classes only.
        is_counted = pl.first().is_not_null() & (tuple(rules.dialect.classes) == CLASSES)
        chances = found.select(pl.when(is_counted).then(pl.concat_list(pl.all()))).to_series()
        topics = pl.Series(rules.topics.assign(tokens)) if rules.topics else None
        return rules.plan.sentiment.score(tokens, batch["lang"]).with_columns(
            dialects["dialect"],
            dialect_confidence=dialects["confidence"],
            dialects=chances,
            topic=pl.lit(topics, pl.Int32).replace(NO_TOPIC, None),
        )

    return pl.concat(map_tokens(score, Posts.of(posts), ["lang"], "Scoring"))


def _dated(posts: pl.DataFrame, rules: Rules, batch: Batch) -> pl.DataFrame:
    moment = pl.col("created_at")
    credible = pl.when(moment.is_between(_EARLIEST, batch.now + _CLOCK_ERROR)).then(moment)
    day = credible.dt.convert_time_zone(rules.reading.timezone).dt.date()
    start = PERIODS[rules.plan.period].start_of(day)
    late = (start < pl.lit(batch.closed_before, pl.Date)).fill_null(False)
    return posts.with_columns(
        late=late,
        period=pl.when(~late).then(start.dt.to_string("%F")),
        serial=pl.int_range(pl.len()) + batch.number * SERIALS,
    )


def _with_answers(new: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    last = new.select("who", "serial").unique("who", keep="last").join(found, on="who").drop("who")
    joined = new.drop(*memory.ANSWER).join(last, on="serial", how="left", maintain_order="left")
    return joined.select(*memory.MEMORY)


def _news(posts: pl.DataFrame) -> News:
    counted = posts.drop_nulls("period")
    # An author is one witness of the time, however many wild dates they post.
    latest = counted.group_by("who").agg(hour=pl.max("created_at").dt.epoch("s") // 3600)
    return {
        "posts": posts.height,
        "late": int(posts["late"].sum()),
        "named": int(posts["has_author"].sum()),
        "periods": dict(counted.group_by("period").len().rows()),
        "hours": dict(latest["hour"].cast(pl.String).value_counts().rows()),
    }
