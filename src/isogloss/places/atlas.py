"""The world's countries, first-level regions and towns."""

from collections.abc import Sequence
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from isogloss.output import local_path
from isogloss.places.distance import Floats
from isogloss.places.towns import TownFinder

if TYPE_CHECKING:
    from isogloss.places.outlines import Outlines

DATA = Path(__file__).parent / "data"
TOWN_STEPS_PER_DEGREE = 1000
OFFSHORE_KM = 25.0

_AREA_COLUMNS = ["name", "population", "lat", "lon"]


class Atlas:
    """The bundled atlas. Each table loads when it is first used."""

    @cached_property
    def places(self) -> pl.DataFrame:
        """All that a name can stand for. The `kind` is town, country, region or district."""
        return pl.read_parquet(DATA / "places.parquet").with_columns(
            pl.col("lat", "lon").cum_sum().truediv(TOWN_STEPS_PER_DEGREE).round(3)
        )

    @cached_property
    def towns(self) -> pl.DataFrame:
        # Towns come first among the places, so a town's number is also its place's.
        towns = self.places.filter(kind="town").with_row_index("town").rename({"name": "city"})
        return towns.select("town", "city", "region", "country", "population", "lat", "lon")

    @cached_property
    def countries(self) -> pl.DataFrame:
        return self.places.filter(kind="country").select("country", *_AREA_COLUMNS)

    @cached_property
    def regions(self) -> pl.DataFrame:
        return self.places.filter(kind="region").select("region", "country", *_AREA_COLUMNS)

    @cached_property
    def capitals(self) -> pl.DataFrame:
        """The `city`, `lat` and `lon` of most first-level regions."""
        return pl.read_parquet(DATA / "capitals.parquet")

    @cached_property
    def boundaries(self) -> "Outlines":
        from isogloss.places.outlines import Outlines

        return Outlines.read(DATA / "outlines.parquet")

    @cached_property
    def town_finder(self) -> TownFinder:
        return TownFinder(self.towns)

    def outlines(self, regions: Sequence[str]) -> list[Any]:
        """Return a shapely geometry in (lon, lat) per region. It is empty where none is drawn."""
        return self.boundaries.of("region", regions)

    def country_outlines(self, countries: Sequence[str]) -> list[Any]:
        return self.boundaries.of("country", countries)

    def areas_at(self, lat: Floats, lon: Floats) -> pl.DataFrame:
        """Return the `country` and `region` of each point. Both are null on the open sea."""
        return self.boundaries.areas_at(lat, lon, reach_km=OFFSHORE_KM)

    def towns_at(self, points: pl.DataFrame) -> pl.Series:
        """Return the town of each point, or null, from its `country`, `region`, `lat` and `lon`."""
        found = self.town_finder.find(points) if points.height else np.empty(0, np.int64)
        return pl.Series("town", found).cast(pl.UInt32, strict=False)


def load_atlas(regions: str | PathLike[str] | None = None) -> Atlas:
    """Return the atlas. A GeoJSON file's areas, if given, take the place of its regions."""
    if regions is None:
        return _bundled()
    from isogloss.places.own_areas import atlas_with_areas

    return atlas_with_areas(_bundled(), local_path(regions))


@cache
def _bundled() -> Atlas:
    return Atlas()
