"""GeoText and geographconv user files: a line per user, with the posts joined by |||."""

import polars as pl

from isogloss.read.cells import PARENT, cell, has, key, value
from isogloss.read.formats.format import Format, Wrapper

_POST = key("joined post")


def _split_posts(users: pl.DataFrame, keys: frozenset[str]) -> pl.DataFrame:
    posts = cell("joined posts").str.split("|||").alias(_POST)
    users = users.with_columns(posts, pl.int_range(pl.len()).alias(PARENT))
    return users.drop(key("joined posts")).explode(_POST)


USER_LINE = Wrapper(has("joined posts"), frozenset(), _split_posts)
POST = Format(
    "geotext",
    has("joined post"),
    {
        "author": value("author"),
        "text": value("joined post"),
        "lat": value("lat"),
        "lon": value("lon"),
    },
)
