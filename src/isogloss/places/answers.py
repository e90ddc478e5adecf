"""From a row's readings to one answer, with the readings beside it."""

import numpy as np
import polars as pl

from isogloss.places.atlas import Atlas
from isogloss.places.columns import Array
from isogloss.places.levels import coarsen

PLACE = ["country", "region", "city", "lat", "lon"]
_PROBABLY = 0.5


def choose_answers(readings: pl.DataFrame, rows: int, level: str, atlas: Atlas) -> pl.DataFrame:
    """Return the place columns and `candidates` for each of `rows` rows, no finer than `level`."""
    weight = pl.col("weight")
    if level != "city":
        coarse = coarsen(readings, level, atlas)
        readings = coarse.group_by("row", *PLACE, maintain_order=True).agg(weight.sum())
    # Rounded down, so that a row's weights never add up to more than one.
    rounded = ((weight * 1e4 + 1e-6).floor() / 1e4).round(4)
    readings = readings.select("row", *PLACE, rounded).sort("row", -weight, maintain_order=True)
    row, weights = readings["row"].to_numpy(), readings["weight"].to_numpy()
    counts = np.bincount(row, minlength=rows)
    first = np.cumsum(counts) - counts
    answered = pl.Series(np.bincount(row, weights, rows) >= _PROBABLY)
    best = readings.select(pl.col(PLACE).gather(pl.when(answered).then(pl.Series(first))))
    confidence = np.bincount(row, weights * _bears_out(readings, first[row]), rows).round(4)
    listed = readings.group_by("row").agg(candidates=pl.struct(*PLACE, weight)).sort("row")
    position = pl.when(pl.Series(counts > 0)).then(pl.Series(np.cumsum(counts > 0) - 1))
    return best.with_columns(
        confidence=pl.when(answered).then(pl.Series(confidence, dtype=pl.Float64)),
        candidates=pl.lit(listed["candidates"]).gather(position).fill_null([]),
    )


def _bears_out(readings: pl.DataFrame, best: Array) -> Array:
    """Mark the readings that lie in their row's best: a town bears out its region and country."""
    agrees = np.ones(readings.height, dtype=bool)
    for level in ("country", "region", "city"):
        claimed = readings[level].gather(best)
        agrees &= (claimed.is_null() | claimed.eq_missing(readings[level])).to_numpy()
    return agrees
