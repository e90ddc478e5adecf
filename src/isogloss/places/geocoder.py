"""A column of profiles, or of geotags, into the place columns."""

import numpy as np
import polars as pl

from isogloss.places.answers import choose_answers
from isogloss.places.atlas import Atlas
from isogloss.places.points import resolve_points
from isogloss.places.profiles import distinct_strings, read_distinct, read_profiles
from isogloss.places.settle import settle
from isogloss.places.tags import TAG_SCHEMA, read_tags


def geocode_profiles(
    profiles: pl.Series, authors: pl.Series | None, level: str, atlas: Atlas
) -> pl.DataFrame:
    """Return the place columns and `candidates`, a row per profile. An author counts once."""
    distinct, number = distinct_strings(profiles)
    voices = (
        number
        if authors is None
        else number.filter(pl.DataFrame([number, authors]).to_struct().is_first_distinct())
    )
    counts = pl.Series(np.bincount(voices, minlength=len(distinct)))
    readings = settle(read_distinct(distinct, atlas), atlas, authors=counts)
    return choose_answers(readings, len(distinct), level, atlas)[number]


def geocode_geotags(geotags: pl.DataFrame, level: str, atlas: Atlas) -> pl.DataFrame:
    """Return the place columns and `candidates` of each row's GPS point, or else its place tag."""
    points = resolve_points(geotags["lat"], geotags["lon"], atlas)
    # A tag that is only a name can be as ambiguous as a profile, and is read like one.
    bare = pl.all_horizontal(pl.col(TAG_SCHEMA.names()[1:]).is_null())
    names = read_profiles(geotags.select(pl.when(bare).then("place")).to_series(), atlas)
    tags = read_tags(geotags.with_columns(pl.when(~bare).then("place")), atlas)
    named = pl.concat([names, tags]).join(points, on="row", how="anti", maintain_order="left")
    readings = settle(pl.concat([points, named]), atlas)
    return choose_answers(readings, geotags.height, level, atlas)
