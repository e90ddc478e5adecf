"""Giving every town its region, and drawing the regions so that they agree with their towns.

GeoNames' divisions are newer than Natural Earth's, so the towns have the last word.
"""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import polars as pl
import shapely
from scipy.spatial import cKDTree

from atlas import iso
from atlas.sources import GRID, Unit, polygons
from isogloss.places.distance import to_space
from isogloss.places.outlines import Outlines

Area = tuple[str, str | None]
STRAY_REACH_DEGREES = 0.025


def assign_regions(towns: pl.DataFrame, units: list[Unit]) -> pl.DataFrame:
    """Set each unit's country and region. Return the towns with their `unit` and `region`."""
    finder = Outlines(pl.DataFrame(), np.array([unit.outline for unit in units]))
    held_by = finder.holding(towns["lat"].to_numpy(), towns["lon"].to_numpy(), reach_km=30)
    towns = towns.with_columns(unit=held_by)
    for index, unit in enumerate(units):
        inside = towns["country"].filter(held_by == index)
        # Natural Earth files overseas territories and disputed land under other countries.
        if len(inside) and (inside == unit.country).mean() < 0.1:
            unit.country = _commonest(inside)
        unit.region = _region_of_unit(unit)
    by_position = [
        units[index].region if index >= 0 and units[index].country == country else None
        for index, country in zip(held_by, towns["country"], strict=True)
    ]
    towns = towns.with_columns(by_position=pl.Series(by_position, dtype=pl.String))
    towns = towns.with_columns(
        covered=pl.len().over("country", "division", "by_position") / pl.len().over("by_position")
    )
    drawn = set(by_position)
    divisions = towns.partition_by("country", "division", maintain_order=True)
    towns = pl.concat(
        each.with_columns(region=_region_of_division(each, drawn)) for each in divisions
    )
    return pl.concat(map(_fill_from_neighbours, towns.partition_by("country")))


def follow_towns(units: list[Unit], towns: pl.DataFrame) -> None:
    """Move each unit to the region that nearly all its people are in, if its code says another."""
    people = towns.group_by("unit", "region").agg(pl.col("population").sum())
    mostly = pl.col("population") > 0.8 * pl.col("population").sum().over("unit")
    for index, region, _ in people.filter(mostly, pl.col("unit") >= 0).rows():
        if units[index].region not in (None, region):
            units[index].region, units[index].code = region, ""


def _fill_from_neighbours(towns: pl.DataFrame) -> pl.DataFrame:
    known = towns.drop_nulls("region")
    if known.is_empty():
        return towns
    tree = cKDTree(to_space(known["lat"], known["lon"]))
    _, nearest = tree.query(to_space(towns["lat"], towns["lon"]))
    return towns.with_columns(pl.col("region").fill_null(known["region"][nearest]))


def _commonest(values: Any) -> Any:
    return Counter(values).most_common(1)[0][0]


def _region_of_unit(unit: Unit) -> str | None:
    if unit.country in iso.TERRITORIES:
        return iso.TERRITORIES[unit.country]
    if unit.country == "GB":
        return iso.match_region("GB", [unit.record["geonunit"]], None)
    if unit.code in iso.SUBDIVISIONS and unit.code[:2] in {unit.country} - iso.RENUMBERED:
        return iso.first_level(iso.SWAPPED.get(unit.code, unit.code))
    return iso.match_region(unit.country, unit.names, None)


def _region_of_division(towns: pl.DataFrame, drawn: set[str | None]) -> pl.Expr:
    country, names = towns["country"][0], towns["state"].drop_nulls()
    if country in iso.TERRITORIES:
        return pl.lit(iso.TERRITORIES[country])
    likely = _commonest(towns["by_position"])
    named = iso.match_region(country, [_commonest(names)], likely) if len(names) else None
    # Some divisions span several whole regions, as "Taiwan Province" does.
    whole_regions = towns.filter(pl.col("covered") > 0.7)["by_position"].drop_nulls().n_unique()
    drawn_elsewhere = named in drawn and named not in towns["by_position"] and towns.height > 3
    if named and whole_regions < 2 and not drawn_elsewhere:
        return pl.lit(named)
    if likely is None:
        counties = towns["county"].drop_nulls().unique()
        by_county = {county: iso.match_region(country, [county], None) for county in counties}
        return pl.col("county").replace_strict(by_county, default=None, return_dtype=pl.String)
    agreed = (towns["by_position"] == likely).sum() >= 0.9 * towns.height
    return pl.lit(likely) if agreed and towns["division"][0] else pl.col("by_position")


def draw_regions(towns: pl.DataFrame, units: list[Unit]) -> Outlines:
    pieces: dict[Area, list[Any]] = defaultdict(list)
    towns_of = towns.partition_by("unit", as_dict=True)
    settled = {(unit.country, unit.region) for unit in units}
    for index, unit in enumerate(units):
        inside = towns_of.get((index,), towns.clear()).unique(["lon", "lat"], maintain_order=True)
        for area, outline in _divide(unit, inside, settled, towns):
            pieces[area].append(outline)
    areas = sorted((area for area in pieces if area[0] != "-1"), key=str)
    shapes = np.array([polygons(shapely.union_all(pieces[area], grid_size=GRID)) for area in areas])
    table = pl.DataFrame(
        areas, schema=["country", "region"], orient="row", infer_schema_length=None
    )
    drawn = ~shapely.is_empty(shapes)
    return Outlines(table.filter(drawn), shapes[drawn])


def _divide(
    unit: Unit, inside: pl.DataFrame, settled: set[Area], towns: pl.DataFrame
) -> list[tuple[Area, Any]]:
    """Split a unit among the regions of its towns, each taking the land nearest to it."""
    areas: list[Area] = inside.select("country", "region").rows()
    counts = Counter(areas)
    own: Area = (unit.country, unit.region)
    if not counts[own] and (unit.region is None or len(areas) > 3):
        # A neighbour that lists every hamlet could outvote the unit's own few towns.
        voters = [area for area in areas if area[0] == unit.country] or areas
        own = _commonest(voters) if voters else _area_of_nearest_town(unit, towns)
    if set(areas) <= {own}:
        return [(own, unit.outline)]
    centres = shapely.points(inside.select("lon", "lat").to_numpy())
    everywhere = unit.outline.envelope.buffer(1)
    cells = [everywhere]
    if len(centres) > 1:
        sites = shapely.multipoints(centres)
        cells = shapely.voronoi_polygons(sites, extend_to=everywhere, ordered=True).geoms
    pieces = []
    for area, centre, cell in zip(areas, centres, cells, strict=True):
        if area == own:
            continue
        # A region with no unit of its own is new. Otherwise the border is just drawn roughly.
        redrawn = area[0] == own[0] and (
            area not in settled or counts[area] > max(2, len(areas) / 5)
        )
        if not redrawn:
            if unit.outline.boundary.distance(centre) > 3 * STRAY_REACH_DEGREES:
                continue
            cell = cell & centre.buffer(STRAY_REACH_DEGREES, quad_segs=2)
        pieces.append((area, polygons(cell & unit.outline)))
    taken = shapely.union_all([piece for _, piece in pieces], grid_size=GRID)
    return [*pieces, (own, polygons(shapely.difference(unit.outline, taken, grid_size=GRID)))]


def _area_of_nearest_town(unit: Unit, towns: pl.DataFrame) -> Area:
    centre = unit.outline.centroid
    compatriots = towns.filter(country=unit.country)
    if compatriots.is_empty() or centre.is_empty:
        return unit.country, None
    gaps = (compatriots["lon"] - centre.x) ** 2 + (compatriots["lat"] - centre.y) ** 2
    return unit.country, compatriots["region"][gaps.arg_min()]
