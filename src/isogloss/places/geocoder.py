"""A column of profiles, or of geotags, into the place columns."""

import numpy as np
import polars as pl

from isogloss.places.answers import choose_answers
from isogloss.places.atlas import Atlas
from isogloss.places.points import resolve_points
from isogloss.places.profiles import distinct_strings, read_distinct
from isogloss.places.settle import settle
from isogloss.places.tags import tag_readings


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
    named = tag_readings(geotags, atlas).join(points, on="row", how="anti", maintain_order="left")
    readings = settle(pl.concat([points, named]), atlas)
    return choose_answers(readings, geotags.height, level, atlas)
