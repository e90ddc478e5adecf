"""The atlas with a user's own areas in place of first-level regions."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import polars as pl
import shapely

from isogloss.errors import IsoglossError
from isogloss.places.atlas import Atlas
from isogloss.places.distance import Floats
from isogloss.places.geojson import read_areas
from isogloss.places.towns import centres, count_people

# A country or region counts as lying in an area that holds this share of its people.
_NEARLY_ALL = 0.9


class OwnAreasAtlas(Atlas):
    def __init__(self, world: Atlas, path: Path) -> None:
        self._world = world
        self._own = read_areas(path)
        towns = world.towns
        inside = self._own.areas_at(towns["lat"].to_numpy(), towns["lon"].to_numpy(), reach_km=0)
        self._town_areas = inside["region"]
        touched = towns["country"].filter(self._town_areas.is_not_null()).unique().to_list()
        self._towns = count_people(towns, world.countries).with_columns(area=self._town_areas)
        self._towns = self._towns.filter(pl.col("country").is_in(touched))
        if self.regions.is_empty():
            raise IsoglossError(
                f"{path}: every area lies in the open sea. Check that each position gives the "
                "longitude first and the latitude second."
            )

    @cached_property
    def regions(self) -> pl.DataFrame:
        inside = self._towns.drop_nulls("area").with_columns(region="area")
        countries = inside.group_by("region", "country").agg(pl.col("people").sum())
        main = countries.sort("people", "country").unique("region", keep="last")
        peopled = centres(inside, ["region"]).join(main.drop("people"), on="region")
        # An area may be too small to hold any town's centre.
        lon, lat = shapely.get_coordinates(shapely.point_on_surface(self._own.shapes)).T
        return (
            self._own.areas.with_columns(
                self._world.areas_at(lat, lon)["country"],
                name="region",
                population=pl.lit(0, pl.Int64),
                lat=lat,
                lon=lon,
            )
            .update(peopled, on="region")
            .drop_nulls("country")
            .sort("region")
        )

    @cached_property
    def places(self) -> pl.DataFrame:
        places = self._world.places
        kind = pl.col("kind")
        at_centre = self._own.areas_at(
            places["lat"].to_numpy(), places["lon"].to_numpy(), reach_km=0
        )
        of_region, of_country = self._area_holding("region"), self._area_holding("country")
        named = places.with_columns(own=at_centre["region"]).join(
            self.regions.select(own="region", own_population="population"),
            on="own",
            how="left",
            maintain_order="left",
        )
        # A district has no towns listed, so it goes by its centre if the area is large enough.
        fits = pl.col("population") * _NEARLY_ALL <= pl.col("own_population")
        by_centre = pl.when((kind == "town") | ((kind == "district") & fits)).then("own")
        return named.with_columns(
            region=pl.when(kind == "town")
            .then("own")
            .otherwise(pl.coalesce(by_centre, of_region, of_country))
        ).select(places.columns)

    def _area_holding(self, level: str) -> pl.Expr:
        shares = self._towns.group_by(level, "area").agg(pl.col("people").sum())
        whole = shares.filter(pl.col("people") >= _NEARLY_ALL * pl.col("people").sum().over(level))
        whole = whole.drop_nulls()
        return pl.col(level).replace_strict(
            whole[level], whole["area"], default=None, return_dtype=pl.String
        )

    def outlines(self, regions: Sequence[str]) -> list[Any]:
        return self._own.of("region", regions)

    def country_outlines(self, countries: Sequence[str]) -> list[Any]:
        return self._world.country_outlines(countries)

    def areas_at(self, lat: Floats, lon: Floats) -> pl.DataFrame:
        own = self._own.areas_at(lat, lon, reach_km=0).join(
            self.regions.select("region", "country"), on="region", how="left", maintain_order="left"
        )
        return own.select(
            self._world.areas_at(lat, lon)["country"].fill_null(own["country"]), "region"
        )

    def towns_at(self, points: pl.DataFrame) -> pl.Series:
        # A city often spans several of the user's areas, so they must not cut it up.
        lat, lon = points["lat"].to_numpy(), points["lon"].to_numpy()
        return self._world.towns_at(points.with_columns(self._world.areas_at(lat, lon)))


def atlas_with_areas(world: Atlas, path: Path) -> Atlas:
    state = (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None
    return _cached(world, path, (path.resolve(), state))


@lru_cache(maxsize=4)
def _cached(world: Atlas, path: Path, _version: object) -> Atlas:
    return OwnAreasAtlas(world, path)
