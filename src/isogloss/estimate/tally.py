"""What each author posted, by day and topic. Tallies of batches merge in any order.

A tally is sorted by author. Several of its rows may have the same keys.
"""

from collections.abc import Iterable

import polars as pl

KEYS = ["author", "day", "topic"]
MOODS = ("positive", "negative")
# Probabilities are held as whole millionths, so that sums do not depend on their order.
MOOD_UNIT = 1e-6


def count(posts: pl.DataFrame, timezone: str) -> pl.DataFrame:
    """Tally posts that have a numbered `author`, `created_at`, `topic` and sentiment."""
    rows = posts.select(
        "author",
        pl.col("created_at").dt.convert_time_zone(timezone).dt.date().alias("day"),
        "topic",
        *((pl.col(f"p_{mood}") / MOOD_UNIT).round().cast(pl.Int64).alias(mood) for mood in MOODS),
        posts=pl.lit(1, pl.Int32),
        scored=pl.col("p_positive").is_not_null().cast(pl.Int32),
    )
    return merge([rows.group_by(KEYS).sum()])


def merge(tallies: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(tallies).sort("author")
