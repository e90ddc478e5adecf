"""JSON tables that are not a list of records, as pandas and R write them."""

import json
import re
from collections.abc import Iterator
from functools import reduce
from operator import or_

import polars as pl

from isogloss.read.layouts.frames import object_cells
from isogloss.read.limits import UnreadableError, check_record_size

_BY_COLUMN = re.compile(rb'\s*\{\s*"[^"]*"\s*:\s*\{\s*"\d+"\s*:\s*[^{\s]')
_BY_INDEX = re.compile(rb'\s*\{\s*"\d+"\s*:\s*\{')
_SPLIT = re.compile(rb'\s*\{\s*"columns"\s*:\s*\[\s*"')
_LISTS = re.compile(
    rb'\s*\{\s*("[^"]*"\s*:\s*\[\s*(?:(?:"(?:[^"\\]|\\.)*+"|[-+.\w]+)[\s,]*)*+\][\s,]*)++\}\s*'
)


def is_column_table(start: bytes) -> bool:
    return bool(
        _BY_COLUMN.match(start)
        or _BY_INDEX.match(start)
        or _SPLIT.match(start)
        or _LISTS.fullmatch(start)
    )


def column_table(start: bytes, blocks: Iterator[bytes]) -> pl.LazyFrame | None:
    """Read the whole text if it starts as such a table does."""
    if not is_column_table(start):
        return None
    text = bytearray(start)
    for block in blocks:
        text += block
        check_record_size(len(text), 1)
    try:
        whole = json.loads(
            text.decode(errors="replace"),
            parse_int=str,
            parse_float=str,
            parse_constant=lambda _: None,
        )
        if _SPLIT.match(start):
            columns = dict(zip(whole["columns"], zip(*whole["data"], strict=True), strict=True))
        elif _BY_INDEX.match(start):
            names = dict.fromkeys(name for row in whole.values() for name in row)
            columns = {name: [row.get(name) for row in whole.values()] for name in names}
        else:
            columns = {
                name: list(c.values()) if isinstance(c, dict) else c for name, c in whole.items()
            }
        return pl.LazyFrame(reduce(or_, (object_cells(*column) for column in columns.items())))
    except (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        RecursionError,
        pl.exceptions.PolarsError,
    ):
        raise UnreadableError(
            "this JSON table is cut off or uneven. Save it with one post a line."
        ) from None
