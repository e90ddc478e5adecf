"""The wanted fields of JSON records, as a table of cells."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from isogloss.read.cells import CUT_OFF, FAULT, LINE, PARENT
from isogloss.read.layouts import json_value
from isogloss.read.layouts.json_delimit import ABSENT, CELL_END, ROW_END, delimit
from isogloss.read.layouts.json_paths import path_table
from isogloss.read.layouts.json_scan import scan
from isogloss.read.limits import MAX_NESTING

_FAULTS = {
    json_value.WHOLE: None,
    json_value.BROKEN: "not valid JSON",
    json_value.NOT_OBJECT: "not a JSON object",
    json_value.TOO_DEEP: f"nested deeper than the limit of {MAX_NESTING} levels",
    json_value.UNFINISHED: CUT_OFF,
}


class Block(NamedTuple):
    cells: pl.DataFrame  # LINE counts from 0
    bytes_used: int
    lines_used: int


class JsonFields:
    """Reads the fields with these keys. Arrays stay JSON text, as do the objects in `objects`."""

    def __init__(self, keys: Collection[str], objects: Collection[str] = ()) -> None:
        self._keys = sorted(keys)
        self._keeps_object = np.array([key in objects for key in self._keys])
        self._table = path_table(self._keys)

    def read(self, text: bytes, *, last: bool) -> Block:
        """Read the whole records in `text`. Unless it is the `last`, give what is left again."""
        found = scan(text, *self._table, last=last)
        cells = pl.DataFrame({LINE: found.records["line"].astype(np.int64)})
        if found.records["state"].any():
            states = pl.Series(FAULT, found.records["state"].copy())
            cells = cells.with_columns(states.replace_strict(_FAULTS, return_dtype=pl.String))
        if len(found.hits):
            columns = np.flatnonzero(np.bincount(found.hits[:, 0]))
            values = pl.read_csv(
                delimit(text, found, columns, self._keeps_object),
                has_header=False,
                skip_lines=1,
                schema={self._keys[field]: pl.String for field in columns},
                separator=chr(CELL_END),
                eol_char=chr(ROW_END),
                quote_char=None,
                null_values=chr(ABSENT),
                empty_string_is_null=False,
                encoding="utf8-lossy",
            )
            cells = cells.hstack(values)
        return Block(cells, found.bytes_used, found.lines_used)

    def items(self, lists: pl.Series) -> pl.DataFrame:
        """Read cells that hold an object or an array of them. PARENT is each item's position."""
        lines = lists.fill_null("").str.replace_all("\n", " ", literal=True)
        cells = self.read(lines.str.join("\n").item().encode(), last=True).cells
        return cells.rename({LINE: PARENT})


@lru_cache(maxsize=16)
def json_fields(keys: frozenset[str], objects: frozenset[str] = frozenset()) -> JsonFields:
    return JsonFields(keys, objects)
