"""A column of profiles, or of geotags, into the place columns."""

import polars as pl

from isogloss.places.answers import choose_answers
from isogloss.places.atlas import Atlas
from isogloss.places.points import resolve_points
from isogloss.places.profiles import read_profiles
from isogloss.places.settle import settle
from isogloss.places.tags import read_tags


def geocode_profiles(
    profiles: pl.Series, authors: pl.Series, level: str, atlas: Atlas
) -> pl.DataFrame:
    """Return the place columns and `candidates`, a row per profile."""
    rows = pl.DataFrame({"text": profiles, "author": authors})
    distinct = (
        rows.group_by("text", maintain_order=True).agg(pl.col("author").n_unique()).with_row_index()
    )
    readings = settle(read_profiles(distinct["text"], atlas), atlas, authors=distinct["author"])
    answers = choose_answers(readings, distinct.height, level, atlas)
    return answers[rows.join(distinct, on="text", nulls_equal=True, maintain_order="left")["index"]]


def geocode_geotags(geotags: pl.DataFrame, level: str, atlas: Atlas) -> pl.DataFrame:
    """Return the place columns and `candidates` of each row's GPS point, or else its place tag."""
    points = resolve_points(geotags["lat"], geotags["lon"], atlas)
    tags = read_tags(geotags, atlas).join(points, on="row", how="anti")
    return choose_answers(pl.concat([points, tags]), geotags.height, level, atlas)
