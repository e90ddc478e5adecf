"""From coordinates to places."""

from typing import Any

import polars as pl
from numpy.typing import NDArray

from isogloss.places.atlas import Atlas
from isogloss.places.levels import at_area_centres
from isogloss.places.readings import FINEST_LEVEL, READING_SCHEMA

Degrees = NDArray[Any] | pl.Series


def resolve_points(lat: Degrees, lon: Degrees, atlas: Atlas) -> pl.DataFrame:
    """Return a reading for each point on land or just offshore: its town, or else its region."""
    points = (
        pl.DataFrame({"lat": lat, "lon": lon})
        .cast(pl.Float64)
        .with_row_index("row")
        .filter(pl.col("lat").abs() <= 90, pl.col("lon").abs() <= 180)
    )
    if points.is_empty():
        return READING_SCHEMA.to_frame()
    distinct = points.select("lat", "lon").unique()
    areas = atlas.areas_at(distinct["lat"].to_numpy(), distinct["lon"].to_numpy())
    on_land = distinct.hstack(areas).drop_nulls("country")
    towns = atlas.towns_at(on_land)
    found = on_land.with_columns(
        towns,
        *atlas.towns.select(pl.col("city", "lat", "lon").gather(towns)),
        at_lat="lat",
        at_lon="lon",
    )
    readings = points.rename({"lat": "at_lat", "lon": "at_lon"}).join(
        at_area_centres(found, atlas), on=["at_lat", "at_lon"], maintain_order="left"
    )
    return readings.with_columns(level=FINEST_LEVEL, weight=1.0).select(*READING_SCHEMA)
