"""The post table as `convert` writes it, which reads back unchanged."""

import polars as pl

from isogloss.posts import POST_SCHEMA
from isogloss.read.cells import cell, has, value
from isogloss.read.formats.format import Format

POST_TABLE = Format(
    "isogloss",
    pl.all_horizontal(has(name) for name in ("text", "place_level", "is_repost", "platform")),
    {name: value(name) for name in POST_SCHEMA} | {"mentions": cell("mentions")},
    finished=True,
)
