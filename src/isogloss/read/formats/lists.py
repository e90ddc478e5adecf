"""Responses that hold their posts in a list: search results, feeds, pages of any API."""

import polars as pl

from isogloss.read.cells import NESTED, cell, has, key
from isogloss.read.formats.format import Wrapper

_NAMES = (
    "data",
    "statuses",
    "feed",
    "posts",
    "tweets",
    "results",
    "items",
    "records",
    "rows",
    "comments",
)
# `data` may be one object, which the scanner must then keep whole.
OBJECTS = frozenset({key("data")})
_LIST = pl.coalesce(
    *(
        pl.when(cell(name).str.contains(rf"^{NESTED}(\[\s*)?\{{")).then(cell(name))
        for name in _NAMES
    ),
    # Mastodon's stream gives a status as JSON inside a string.
    pl.when(has("event") & cell("payload").str.starts_with("{")).then(cell("payload")),
)
# A post may have a list under one of these names too.
_IS_POST = has("text", "full_text", "body", "content", "selftext", "tweet", "message")


def items(lists: pl.Series, keys: frozenset[str]) -> pl.DataFrame:
    """The cells of the objects that these cells hold, with PARENT, the position of their cell."""
    # Imported here because it loads the compiler, which most tables do not need.
    from isogloss.read.layouts.json_cells import json_fields

    return json_fields(keys, OBJECTS).items(lists)


def list_items(records: pl.DataFrame, keys: frozenset[str]) -> pl.DataFrame:
    return items(records.select(_LIST).to_series(), keys)


LIST = Wrapper(_LIST.is_not_null() & ~_IS_POST, frozenset(), list_items)
