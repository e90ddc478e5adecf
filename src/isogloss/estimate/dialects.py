"""Each region's authors of Arabic, by the dialect that they mostly write."""

from collections.abc import Collection
from dataclasses import replace

import polars as pl

from isogloss.estimate.calendar import Calendar
from isogloss.estimate.measures import ENDS
from isogloss.estimate.table import ALL, estimate
from isogloss.estimate.tally import MOODS
from isogloss.tasks.dialect import CLASSES
from isogloss.tasks.locate.whereabouts import Whereabouts


def estimate_dialects(
    sums: pl.DataFrame, where: Whereabouts, published: Collection[str]
) -> pl.DataFrame:
    """`sums` has a row for each `author` of Arabic, with each dialect's summed probabilities.

    Return `region`, `dialect`, `authors`, `share` with its interval, and `note`, for the
    `published` regions with any figure to show. Dialects are counted and withheld as topics are.
    """
    tally = sums.select(
        *(pl.lit(0).alias(name) for name in ("scored", *MOODS)),
        author=pl.int_range(pl.len(), dtype=pl.Int32),
        topic=pl.concat_list(CLASSES).list.arg_max().cast(pl.Int32),
        day=pl.lit(None, pl.Date),
        posts=1,
    )
    writers = replace(where, chances=where.chances[sums["author"].to_numpy()])
    closed = set(where.regions) - set(published)
    table = estimate(tally, writers, Calendar.of(tally, "day"), len(CLASSES), closed=closed)
    table = table.remove(topic=ALL)
    dialect = pl.lit(pl.Series("dialect", CLASSES)).gather(pl.col("topic").cast(pl.Int32))
    shown = table.filter(pl.col("authors").count().over("region") > 0)
    return shown.select("region", dialect, "authors", *(f"share{end}" for end in ENDS), "note")
