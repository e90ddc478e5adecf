"""Rebuild the bundled atlas: python scripts/build_atlas.py NATURAL_EARTH CLDR

NATURAL_EARTH is a folder that holds Natural Earth's 10m shapefiles, and CLDR one that holds
Unicode CLDR's `common` folder. Learned names refer to rows of the atlas, so run
scripts/train_places.py afterwards.
"""

import argparse
from pathlib import Path

import polars as pl
from atlas import area_names, areas, names, regions, sources

from isogloss.places.atlas import DATA, TOWN_STEPS_PER_DEGREE
from isogloss.places.towns import count_people


def write_places(places: pl.DataFrame) -> None:
    # Steps from one row to the next are small numbers, which compress far better than degrees.
    position = (pl.col("lat", "lon") * TOWN_STEPS_PER_DEGREE).round().cast(pl.Int32)
    places.select(
        "kind", "country", "region", "name", "population", position - position.shift(fill_value=0)
    ).write_parquet(DATA / "places.parquet", compression_level=19)


def write_names(table: pl.DataFrame) -> None:
    step = pl.col("place") - pl.col("place").shift(fill_value=0)
    table.with_columns(step).write_parquet(DATA / "names.parquet", compression_level=19)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("natural_earth", type=Path)
    parser.add_argument("cldr", type=Path)
    folders = parser.parse_args()

    countries = sources.read_countries()
    units = sources.read_units(folders.natural_earth)
    towns = regions.assign_regions(sources.read_towns(), units)
    outlines = regions.draw_regions(towns, units)
    outlines.write(DATA / "outlines.parquet")

    regions.follow_towns(units, towns)
    totals = pl.DataFrame(list(countries.values())).select("population", country="iso")
    towns = count_people(towns, totals).sort("country", "region", "city", "lat", "lon")
    landforms = sources.read_landforms(folders.natural_earth)
    listed = (
        sources.read_country_names(folders.natural_earth),
        sources.read_cldr_names(folders.cldr),
    )
    named_areas = area_names.add_area_names(
        areas.list_areas(towns, units, landforms, outlines, countries),
        countries,
        *listed,
    )
    towns = towns.with_columns(kind=pl.lit("town"), name="city", names="alternatenames")
    places = pl.concat([towns, named_areas], how="diagonal_relaxed").select(areas.COLUMNS)
    write_places(places)
    gazetteer = names.list_names(places)
    write_names(gazetteer)
    area_names.wider_names(gazetteer, places, *listed).write_parquet(DATA / "wider_names.parquet")


if __name__ == "__main__":
    main()
