"""Countries, regions and the districts inside them, each with its people and its centre."""

import re
from typing import Any

import polars as pl
import shapely

from atlas import iso
from atlas.sources import Unit
from isogloss.places.outlines import Outlines
from isogloss.places.towns import centres

_MERE_DIRECTION = r"(?i)^((north|south|east|west)(ern)?|centr(al|e)|pacific|mountain|[ -])+$"
COLUMNS = ["kind", "country", "region", "name", "population", "lat", "lon", "names", "codes"]


def list_areas(
    towns: pl.DataFrame,
    units: list[Unit],
    landforms: list[tuple[list[str], Any]],
    outlines: Outlines,
    countries: dict[str, dict[str, Any]],
) -> pl.DataFrame:
    """Return a row per area, with the `names` that its sources give it."""
    nations = pl.DataFrame(
        [(code, country["name"].strip()) for code, country in sorted(countries.items())],
        schema=["country", "name"],
        orient="row",
    ).with_columns(kind=pl.lit("country"), names=pl.concat_list("name"))
    parts = [
        _placed(nations, "country", towns, outlines),
        _placed(_regions(towns, units, outlines), "region", towns, outlines),
        _districts(towns, units, landforms),
    ]
    return (
        pl.concat(parts, how="diagonal_relaxed")
        .select(COLUMNS)
        .drop_nulls("lat")
        .with_columns(pl.col("population").cast(pl.Int64), pl.col("lat", "lon").round(3))
    )


def _placed(areas: pl.DataFrame, key: str, towns: pl.DataFrame, outlines: Outlines) -> pl.DataFrame:
    placed = areas.join(centres(towns, [key]), on=key, how="left", maintain_order="left")
    empty = placed.filter(pl.col("lat").is_null())
    middles = shapely.point_on_surface(outlines.of(key, empty[key].to_list()))
    middles[shapely.is_empty(middles)] = None
    empty = empty.with_columns(population=0, lat=shapely.get_y(middles), lon=shapely.get_x(middles))
    return placed.update(empty.fill_nan(None), on=key).sort(key)


def _is_whole_region(unit: Unit, units_of: dict[str | None, list[Unit]]) -> bool:
    return len(units_of[unit.region]) == 1 or unit.code == unit.region


def _by_region(units: list[Unit]) -> dict[str | None, list[Unit]]:
    units_of: dict[str | None, list[Unit]] = {}
    for unit in units:
        units_of.setdefault(unit.region, []).append(unit)
    return units_of


def _regions(towns: pl.DataFrame, units: list[Unit], outlines: Outlines) -> pl.DataFrame:
    units_of = _by_region(units)
    # A division that spans several regions lends its name to none of them.
    exact = towns.filter(
        (pl.col("region") == pl.col("region").first()).all().over("country", "division")
    )
    usual = exact.drop_nulls("state").group_by("region").agg(pl.col("state").mode().min())
    english = dict(usual.rows())
    drawn = pl.concat([towns.select("country", "region"), outlines.areas]).drop_nulls()
    rows = []
    for country, region in drawn.unique("region", maintain_order=True).rows():
        listed = [re.sub(r"\s*[\[(].*", "", name) for name in iso.translations()[region]]
        whole = [unit for unit in units_of.get(region, []) if _is_whole_region(unit, units_of)]
        name = english.get(region) if region not in iso.OTHER_NAMES else None
        names = [name or listed[1], *listed[:2], *(name for unit in whole for name in unit.names)]
        codes = [region[3:], *(unit.record["abbrev"] for unit in whole)]
        rows.append(("region", country, region, names[0], names, codes))
    schema = ["kind", "country", "region", "name", "names", "codes"]
    return pl.DataFrame(rows, schema=schema, orient="row")


def _districts(
    towns: pl.DataFrame, units: list[Unit], landforms: list[tuple[list[str], Any]]
) -> pl.DataFrame:
    """Counties, provinces, groups of them and landforms. Each names the area that it lies in."""
    units_of = _by_region(units)
    rows = []
    for index, unit in enumerate(units):
        if unit.names and not _is_whole_region(unit, units_of):
            rows.append((index, unit.names, [unit.code[3:]]))
        groups = {unit.record["region"], unit.record["region_sub"]} - {"", None}
        rows += [(index, [group], []) for group in sorted(groups)]
    of_units = pl.DataFrame(rows, schema=["unit", "names", "codes"], orient="row")
    points = shapely.points(towns.select("lon", "lat").to_numpy())
    landform, town = shapely.STRtree(points).query(
        [shape for _, shape in landforms], "dwithin", 0.02
    )
    members = pl.concat(
        [
            towns.join(of_units, on="unit", maintain_order="left_right"),
            towns[town].with_columns(names=pl.Series([names for names, _ in landforms])[landform]),
            towns.drop_nulls("county").with_columns(
                names=pl.concat_list("county"), within="region"
            ),
        ],
        how="diagonal",
    ).with_columns(name=pl.col("names").list.first())
    shared = pl.col("people").sum().over("names", "country") < 0.9 * pl.col("people").sum().over(
        "names"
    )
    members = members.filter(
        ~shared | pl.col("codes").is_not_null() | pl.col("within").is_not_null()
    )
    key = ["country", "within", "name"]
    share = pl.col("people").sum().over(*key, "region") / pl.col("people").sum().over(key)
    facts = (
        members.with_columns(share=share)
        .group_by(key, maintain_order=True)
        .agg(
            pl.col("names", "codes").first(),
            region=pl.col("region").filter(pl.col("share") >= 0.9).first(),
            towns=pl.len(),
            seat=(pl.col("city") == pl.col("name")).any(),
        )
    )
    districts = (
        facts.join(centres(members, key), on=key, nulls_equal=True)
        # A municipality that bears its town's name would only repeat that town.
        .filter(pl.col("population") >= 20_000, ~pl.col("seat") | (pl.col("towns") > 8))
        .filter(pl.col("region").is_not_null() | ~pl.col("name").str.contains(_MERE_DIRECTION))
        .drop_nulls("name")
        .sort("country", "region", "name", "within")
    )
    return districts.unique(
        ["country", "region", "name"], keep="first", maintain_order=True
    ).with_columns(kind=pl.lit("district"))
