"""Rebuild the coarse countries behind the report's map: python scripts/build_land.py"""

import polars as pl
import shapely

from isogloss.places.atlas import load_atlas
from isogloss.report.geography import LAND_PATH

DEGREES = 0.04

atlas = load_atlas()
parts = shapely.get_parts(atlas.country_outlines(atlas.countries["country"].to_list()))
simple = shapely.simplify(parts[shapely.area(parts) > 4 * DEGREES**2], DEGREES)
# A grid of whole binary fractions leaves zeros that compress.
snapped = shapely.get_parts(shapely.set_precision(simple, 1 / 128))
pl.DataFrame({"wkb": shapely.to_wkb(snapped).tolist()}).write_parquet(
    LAND_PATH, compression_level=19
)
