"""The levels of a place, and moving from finer to coarser ones."""

import polars as pl

from isogloss.errors import check_choice
from isogloss.places.atlas import Atlas
from isogloss.places.readings import FINEST_LEVEL

LEVELS = ("country", "region", "city")


def coarsen(table: pl.DataFrame, level: str, atlas: Atlas) -> pl.DataFrame:
    """Empty the place columns finer than `level`, and move `lat` and `lon` to the area's centre.

    `town` and `level` follow if present. Rows keep their order; other columns do not change.
    """
    check_choice("--level", level, LEVELS)
    if level == "city":
        return table
    finer = {"city", "town", *(["region"] if level == "country" else [])} & set(table.columns)
    coarse = table.with_columns(pl.lit(None, table.schema[name]).alias(name) for name in finer)
    if "level" in table.columns:
        coarse = coarse.with_columns(level=FINEST_LEVEL)
    return at_area_centres(coarse, atlas)


def at_area_centres(table: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    """Give each row without a `city` the centre of population of its region, or else country."""

    def centre(axis: str) -> pl.Expr:
        of_areas = (
            pl.col(level).replace_strict(areas[level], areas[axis], default=None)
            for level, areas in (("region", atlas.regions), ("country", atlas.countries))
        )
        return pl.when(pl.col("city").is_null()).then(pl.coalesce(of_areas)).otherwise(axis)

    return table.with_columns(lat=centre("lat"), lon=centre("lon"))
