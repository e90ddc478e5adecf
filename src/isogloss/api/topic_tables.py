"""The tables of `isogloss.topics`, from one pass over the posts."""

import polars as pl

from isogloss.estimate.calendar import Calendar
from isogloss.estimate.tally import MOODS
from isogloss.read import Collection
from isogloss.tasks.sentiment import SentimentScorer
from isogloss.tasks.topics import Topics
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens


def tabulate(
    found: Topics, collection: Collection, period: str
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """Return the tables by topic, by post, and by topic and period. No text is kept in memory."""
    posts, zone = collection.posts, collection.timezone
    has_dates = posts.table.select(pl.count("created_at")).collect().item()
    scorer = SentimentScorer() if has_dates else None

    def label(batch: pl.DataFrame, tokens: Tokens, _: int) -> pl.DataFrame:
        scores = scorer.score(tokens, batch["lang"]) if scorer else None
        return batch.select(
            "id",
            found.assign(tokens),
            pl.col("author").hash(),
            day=pl.col("created_at").dt.convert_time_zone(zone).dt.date(),
            **{m: pl.lit(None, pl.Float64) if scores is None else scores[f"p_{m}"] for m in MOODS},
        )

    columns = ["id", "author", "created_at", "lang"]
    rows = pl.concat(map_tokens(label, posts, columns, "Assigning topics"))
    sizes = rows.group_by("topic").agg(posts=pl.len(), authors=pl.n_unique("author"))
    topics = found.words().with_columns(found.origins())
    topics = topics.join(sizes, on="topic", how="left", maintain_order="left").fill_null(0)
    return topics, rows.select("id", "topic"), _by_period(found, rows, period, zone)


def _by_period(found: Topics, rows: pl.DataFrame, period: str, zone: str) -> pl.DataFrame:
    """Count authors, as `analyze` does, so that one busy account cannot make a topic rise."""
    calendar = Calendar.of(rows.group_by("day").len("posts"), period)
    days = calendar.days.select("day", period=calendar.periods["period"][calendar.days["number"]])
    dated = rows.drop("id").join(days, on="day")
    everyone = dated.group_by("period").agg(everyone=pl.n_unique("author"))
    cells = (
        dated.group_by("topic", "period", "author")
        .agg(pl.mean(*MOODS), posts=pl.len())
        .group_by("topic", "period")
        .agg(pl.mean(*MOODS), pl.sum("posts"), authors=pl.len())
    )
    table = found.words().join(calendar.periods, how="cross", maintain_order="left_right")
    table = table.drop("words").join(everyone, on="period", how="left", maintain_order="left")
    for part in (cells, found.words_by_period(days, zone)):
        table = table.join(part, on=["topic", "period"], how="left", maintain_order="left")
    return table.select(
        "topic",
        "name",
        "period",
        pl.col("posts", "authors").fill_null(0),
        (pl.col("authors").fill_null(0) / pl.col("everyone")).round(4).alias("share"),
        pl.col(*MOODS).round(4),
        "note",
        pl.col("words", "entered", "left").replace("", None),
    )
