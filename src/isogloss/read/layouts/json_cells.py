"""The wanted fields of JSON records, as a table of cells."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
import polars as pl

from isogloss.read.cells import CUT_OFF, FAULT, LINE, PARENT
from isogloss.read.layouts import json_value
from isogloss.read.layouts.json_paths import path_table
from isogloss.read.layouts.json_scan import Scan, scan
from isogloss.read.layouts.json_unescape import cell_texts
from isogloss.read.limits import MAX_NESTING

_FAULTS = {
    json_value.WHOLE: None,
    json_value.BROKEN: "not valid JSON",
    json_value.NOT_OBJECT: "not a JSON object",
    json_value.TOO_DEEP: f"nested deeper than the limit of {MAX_NESTING} levels",
    json_value.UNFINISHED: CUT_OFF,
}


class JsonFields:
    """Reads the fields with these keys. Arrays stay JSON text, as do the objects in `objects`."""

    def __init__(self, keys: Collection[str], objects: Collection[str] = ()) -> None:
        self._keys = sorted(keys)
        self._keeps_object = np.array([key in objects for key in self._keys])
        self._table = path_table(self._keys)

    def scan(self, text: bytes, *, last: bool) -> Scan:
        """Find the whole records in `text`. Unless it is the `last`, give what is left again."""
        return scan(text, *self._table, last=last)

    def cells(self, found: Scan) -> pl.DataFrame:
        """LINE counts from 0."""
        cells = pl.DataFrame({LINE: found.records["line"].astype(np.int64)})
        if found.records["state"].any():
            states = pl.Series(FAULT, found.records["state"].copy())
            cells = cells.with_columns(states.replace_strict(_FAULTS, return_dtype=pl.String))
        if len(found.hits):
            columns = np.flatnonzero(np.bincount(found.hits[:, 0]))
            texts, rows = cell_texts(found, columns, self._keeps_object), cells.height
            cells = cells.hstack(
                [texts.slice(i * rows, rows).alias(self._keys[f]) for i, f in enumerate(columns)]
            )
        return cells

    def items(self, lists: pl.Series) -> pl.DataFrame:
        """Read cells that hold an object or an array of them. PARENT is each item's position."""
        lines = lists.fill_null("").str.replace_all("\n", " ", literal=True)
        cells = self.cells(self.scan(lines.str.join("\n").item().encode(), last=True))
        return cells.rename({LINE: PARENT})


@lru_cache(maxsize=16)
def json_fields(keys: frozenset[str], objects: frozenset[str] = frozenset()) -> JsonFields:
    return JsonFields(keys, objects)
