"""A column of profiles, or of geotags, into the place columns.

Each distinct value is read once, and memory holds only those, however many rows there are.
"""

import polars as pl

from isogloss.places.answers import choose_answers
from isogloss.places.atlas import Atlas
from isogloss.places.points import resolve_points
from isogloss.places.profiles import read_distinct
from isogloss.places.settle import settle
from isogloss.places.tags import TAG_SCHEMA, tag_readings

_PROFILE = pl.col("profile_location").fill_null("").str.strip_chars()
_GEOTAG = ["lat", "lon", *TAG_SCHEMA]
_KEPT = ["id", "profile_location"]


def geocode_profiles(rows: pl.LazyFrame, level: str, atlas: Atlas) -> pl.LazyFrame:
    """Return `id`, the profile, the place columns and `candidates`. An `author` counts once."""
    keyed = rows.with_columns(key=_PROFILE)
    voices = keyed.select("key", "author").unique() if "author" in rows.collect_schema() else keyed
    counts = voices.group_by("key").len().sort("key").collect()
    readings = settle(read_distinct(counts["key"], atlas), atlas, authors=counts["len"])
    return _answered(keyed, counts["key"], readings, level, atlas)


def geocode_geotags(rows: pl.LazyFrame, level: str, atlas: Atlas) -> pl.LazyFrame:
    """Return the same columns for each row's GPS point, or else its place tag."""
    keyed = rows.with_columns(key=pl.struct(_GEOTAG))
    counts = keyed.group_by("key", maintain_order=True).len().collect()
    geotags = counts["key"].struct.unnest()
    points = resolve_points(geotags["lat"], geotags["lon"], atlas)
    named = tag_readings(geotags, atlas).join(points, on="row", how="anti", maintain_order="left")
    readings = settle(pl.concat([points, named]), atlas, authors=counts["len"])
    return _answered(keyed, counts["key"], readings, level, atlas)


def _answered(
    rows: pl.LazyFrame, keys: pl.Series, readings: pl.DataFrame, level: str, atlas: Atlas
) -> pl.LazyFrame:
    answers = choose_answers(readings, len(keys), level, atlas).with_columns(keys).lazy()
    joined = rows.select(*_KEPT, "key").join(answers, on="key", how="left", maintain_order="left")
    return joined.drop("key")
