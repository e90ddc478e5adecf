"""From a row's readings to one answer, with the readings beside it."""

import polars as pl

from isogloss.places.atlas import Atlas
from isogloss.places.levels import coarsen

PLACE = ["country", "region", "city", "lat", "lon"]
_PROBABLY = 0.5


def choose_answers(readings: pl.DataFrame, rows: int, level: str, atlas: Atlas) -> pl.DataFrame:
    """Return the place columns and `candidates` for each of `rows` rows, no finer than `level`."""
    weight = pl.col("weight")
    merged = (
        coarsen(readings, level, atlas)
        .group_by("row", *PLACE, maintain_order=True)
        .agg(weight.sum().round(6))
        .sort("row", -weight, maintain_order=True)
    )
    # A reading of a town also bears out its region and its country.
    confidence = (
        pl.when(pl.col("city").is_not_null())
        .then(weight)
        .when(pl.col("region").is_not_null())
        .then(weight.sum().over("row", "region"))
        .otherwise(weight.sum().over("row", "country"))
    )
    best = merged.with_columns(confidence=confidence.clip(0, 1).round(4)).filter(
        pl.col("row").is_first_distinct(), weight.sum().over("row") >= _PROBABLY
    )
    candidates = merged.group_by("row").agg(
        candidates=pl.struct(*PLACE, (weight * 1e4 + 1e-6).floor().truediv(1e4).round(4))
    )
    return (
        pl.select(row=pl.int_range(rows, dtype=pl.UInt32))
        .join(best, on="row", how="left", maintain_order="left")
        .join(candidates, on="row", how="left", maintain_order="left")
        .select(*PLACE, "confidence", pl.col("candidates").fill_null([]))
    )
