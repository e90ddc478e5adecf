"""Rebuild the list of regions' capitals: python scripts/build_capitals.py cities15000.txt

The file is GeoNames' own, which Debian also ships in libtimezonemap-data.
"""

import sys

import polars as pl

from isogloss.places.atlas import DATA, load_atlas

COLUMNS = {1: "city", 4: "lat", 5: "lon", 7: "kind", 8: "country", 14: "population"}
SEATS = ["PPLA", "PPLC"]  # of a first-level division, and of a country


def main() -> None:
    table = pl.read_csv(
        sys.argv[1], separator="\t", has_header=False, quote_char=None, infer_schema_length=None
    )
    towns = table.select(pl.nth(at).alias(name) for at, name in COLUMNS.items())
    seats = towns.filter(pl.col("kind").is_in(SEATS))
    areas = load_atlas().areas_at(seats["lat"].to_numpy(), seats["lon"].to_numpy())
    seats = seats.with_columns(areas["region"]).filter(pl.col("country") == areas["country"])
    # A region that joins several older ones has several seats, and mostly keeps the largest.
    largest = seats.drop_nulls("region").sort("population").unique("region", keep="last")
    largest.select("region", "city", pl.col("lat", "lon").round(3)).sort("region").write_parquet(
        DATA / "capitals.parquet", compression_level=19
    )


if __name__ == "__main__":
    main()
