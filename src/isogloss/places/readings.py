"""Readings: the weighted places that an input row may stand for."""

import polars as pl

from isogloss.places.atlas import Atlas

READING_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "level": pl.String(),
        "country": pl.String(),
        "region": pl.String(),
        "town": pl.UInt32(),
        "city": pl.String(),
        "lat": pl.Float64(),
        "lon": pl.Float64(),
        "weight": pl.Float64(),  # a row's weights sum to the probability that it names a place
    }
)

FINEST_LEVEL = (
    pl.when(pl.col("city").is_not_null())
    .then(pl.lit("city"))
    .when(pl.col("region").is_not_null())
    .then(pl.lit("region"))
    .when(pl.col("country").is_not_null())
    .then(pl.lit("country"))
)


def as_readings(found: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    """Turn `row`, `place` (a row of `atlas.places`) and `weight` into readings.

    Other columns are kept.
    """
    is_town = pl.col("kind") == "town"
    readings = found.hstack(atlas.places[found["place"]]).with_columns(
        town=pl.when(is_town).then("place"), city=pl.when(is_town).then("name")
    )
    others = [name for name in found.columns if name not in ("row", "place", "weight")]
    return (
        readings.with_columns(level=FINEST_LEVEL)
        .select(*READING_SCHEMA, *others)
        .cast(READING_SCHEMA)
    )
