"""Each region's authors of Arabic, by the dialect that they mostly write."""

from collections.abc import Collection

import polars as pl

from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd, Part
from isogloss.estimate.measures import ENDS
from isogloss.estimate.table import ALL, estimate
from isogloss.estimate.tally import MOODS
from isogloss.tasks.dialect import CLASSES


def estimate_dialects(crowd: Crowd, published: Collection[str]) -> pl.DataFrame | None:
    """Return `region`, `dialect`, `authors`, `share` with its interval, and `note`, for the
    `published` regions with any figure to show. Dialects are counted and withheld as topics are.
    """
    if not crowd.total(lambda part: 0 if part.dialects is None else part.dialects.height):
        return None
    undated = Calendar.of(pl.DataFrame(schema={"day": pl.Date, "posts": pl.Int32}), "day")
    closed = set(crowd.regions) - set(published)
    table = estimate(crowd.changed(_writers), undated, len(CLASSES), closed=closed)
    dialect = pl.lit(pl.Series("dialect", CLASSES)).gather(pl.col("topic").cast(pl.Int32))
    shown = table.remove(topic=ALL).filter(pl.col("authors").count().over("region") > 0)
    columns = ["region", dialect, "authors", *(f"share{end}" for end in ENDS), "note"]
    return shown.select(columns) if shown.height else None


def _writers(part: Part) -> Part:
    assert part.dialects is not None
    tally = part.dialects.select(
        *(pl.lit(0).alias(name) for name in ("scored", *MOODS)),
        author=pl.int_range(pl.len(), dtype=pl.Int32),
        topic=pl.concat_list(CLASSES).list.arg_max().cast(pl.Int32),
        day=pl.lit(None, pl.Date),
        posts=1,
    )
    return Part(tally, part.chances[part.dialects["author"].to_numpy()])
