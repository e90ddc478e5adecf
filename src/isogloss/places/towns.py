"""Which town a point belongs to. Towns have centres but no boundaries, so size stands in."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.places.distance import Floats, centre_of_population, to_space

PEOPLE_PER_KM2 = 4500
_SIZE_CLASSES = (0, 100_000, 1_000_000)
_NEIGHBOURS = 4
# Towns inside a place this large are taken for its neighbourhoods. It holds 400,000 people.
_CITY_RADIUS_KM = 5.3


def core_radius_km(population: NDArray[Any]) -> Floats:
    """Return the radius of a disc that would hold the town's people at a city's density."""
    return np.asarray(np.sqrt(np.maximum(population, 500) / (np.pi * PEOPLE_PER_KM2)))


class TownFinder:
    """Finds towns near points. `towns` has `country`, `region`, `population`, `lat` and `lon`."""

    def __init__(self, towns: pl.DataFrame) -> None:
        from scipy.spatial import cKDTree  # slow to import, and only points need it

        self._areas = _area_keys(towns)
        self._radii = core_radius_km(towns["population"].to_numpy())
        positions = to_space(towns["lat"], towns["lon"])
        # A city's neighbourhoods crowd it out of the nearest few, so each size class has a tree.
        classes = [np.flatnonzero(towns["population"] >= size) for size in _SIZE_CLASSES]
        self._trees = [
            (members, cKDTree(positions[members], balanced_tree=False)) for members in classes
        ]

    def find(self, points: pl.DataFrame) -> NDArray[np.int64]:
        """Return a town of each point's own country and region, or -1, shape (points,).

        The largest city whose core holds the point wins, or else the town closest for its size.
        """
        positions = to_space(points["lat"], points["lon"])
        found = [(members, *tree.query(positions, _NEIGHBOURS)) for members, tree in self._trees]
        towns = np.hstack([members[index] for members, _, index in found])
        km = np.hstack([km for _, km, _ in found])
        radii = self._radii[towns]
        remoteness = km / (2 + 3 * radii)
        remoteness[self._areas[towns] != _area_keys(points)[:, None]] = np.inf
        in_city = (km <= radii) & (radii >= _CITY_RADIUS_KM)
        merit = np.where(in_city & (remoteness <= 1), radii, -remoteness)
        best = np.arange(len(towns)), merit.argmax(axis=1)
        return np.where(remoteness[best] <= 1, towns[best], -1)


def _area_keys(table: pl.DataFrame) -> NDArray[np.uint64]:
    return table.select(pl.struct("country", "region").hash()).to_series().to_numpy()


def count_people(towns: pl.DataFrame, countries: pl.DataFrame) -> pl.DataFrame:
    """Add `people`: each town's part of its country's population, with the countryside near it."""
    host = pl.Series(towns["population"].to_numpy()[TownFinder(towns).find(towns)])
    # GeoNames lists neighbourhoods beside the city that already counts their people.
    own = pl.when(pl.col("population") * 2 < pl.lit(host)).then(0).otherwise("population") + 1.0
    towns = towns.with_columns(people=own)
    own, rural = pl.col("people"), pl.col("people").clip(200, 20_000)
    total = pl.col("country").replace_strict(countries["country"], countries["population"])
    urban = pl.min_horizontal(own.sum().over("country"), total)
    people = urban * own / own.sum().over("country")
    people += (total - urban) * rural / rural.sum().over("country")
    return towns.with_columns(people=people.clip(1))


def centres(towns: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """Return the `population`, `lat` and `lon` of each group of towns, from their `people`."""
    groups = towns.with_row_index("member").group_by(keys, maintain_order=True)
    areas = groups.agg("member", population=pl.col("people").sum().round().cast(pl.Int64))
    lat, lon, people = towns.select("lat", "lon", "people").to_numpy().T
    points = [centre_of_population(lat[i], lon[i], people[i]) for i in areas["member"].to_numpy()]
    schema = {"lat": pl.Float64, "lon": pl.Float64}
    return areas.drop("member").hstack(pl.DataFrame(points, schema=schema, orient="row"))
