"""The wanted fields of scanned JSON records, as a table of cells."""

import json
from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from isogloss.read.cells import FAULT, LINE, NESTED, PARENT
from isogloss.read.layouts import json_scan
from isogloss.read.layouts.json_scan import BACKSLASH, OPEN_ARRAY, OPEN_OBJECT, QUOTE, SPACE, kernel
from isogloss.read.limits import MAX_NESTING

# The cells reach polars as delimited text, marked off by control characters that they never hold.
_NESTED, _CELL_QUOTE, _ROW_END, _CELL_END = NESTED.encode() + b"\x1d\x1e\x1f"
_NULL, _NAN, _UNICODE_ESCAPE = b"nNu"
_UNESCAPED = np.frombuffer(bytes.maketrans(b"bfnrt", b"\b\f\n\r\t"), np.uint8)
_HEX = np.array(
    [int(chr(c), 16) if chr(c) in "0123456789abcdefABCDEF" else -(1 << 20) for c in range(256)]
)
_REPLACEMENT = 0xFFFD
_FAULTS = {
    json_scan.BROKEN: "not valid JSON",
    json_scan.NOT_OBJECT: "not a JSON object",
    json_scan.TOO_DEEP: f"nested deeper than the limit of {MAX_NESTING} levels",
    json_scan.UNFINISHED: "cut off",
}
_FAULT_NAMES = pl.Series(FAULT, [_FAULTS.get(state) for state in range(len(_FAULTS) + 1)])


class Scanned(NamedTuple):
    cells: pl.DataFrame  # LINE counts from 0
    bytes_used: int
    lines_used: int


class JsonFields:
    """Reads the fields with these keys. Arrays stay JSON text, as do the objects in `objects`."""

    def __init__(self, keys: Collection[str], objects: Collection[str] = ()) -> None:
        self._keys = sorted(keys)
        self._keeps_object = np.array([key in objects for key in self._keys])
        self._paths = np.zeros(json_scan.TABLE_SLOTS, np.uint64)
        self._fields = np.full(json_scan.TABLE_SLOTS, -1, np.int32)
        for field, key in enumerate(self._keys):
            for spelling in {key, json.dumps(key)[1:-1]}:
                encoded = np.frombuffer(spelling.encode(), np.uint8)
                json_scan.enter_key(encoded, field, self._paths, self._fields)

    def scan(self, text: bytes, *, last: bool) -> Scanned:
        data = np.frombuffer(text, np.uint8)
        records, hits, used, lines = json_scan.scan(data, last, self._paths, self._fields)
        cells = pl.DataFrame({LINE: records[:, 2].astype(np.int64)})
        if records[:, 0].any():
            cells = cells.with_columns(_FAULT_NAMES.gather(records[:, 0]))
        if len(hits):
            present = np.flatnonzero(np.bincount(hits[:, 0]))
            values = pl.read_csv(
                _delimit(data, records, hits, present, self._keeps_object).tobytes(),
                has_header=False,
                schema={self._keys[field]: pl.String for field in present},
                separator=chr(_CELL_END),
                eol_char=chr(_ROW_END),
                quote_char=chr(_CELL_QUOTE),
                encoding="utf8-lossy",
            )
            cells = cells.hstack(values)
        return Scanned(cells, used, lines)

    def items(self, lists: pl.Series) -> pl.DataFrame:
        """Read cells that hold an object or an array of them. PARENT is each item's position."""
        lines = lists.fill_null("").str.replace_all("\n", " ", literal=True)
        cells = self.scan(lines.str.join("\n").item().encode(), last=True).cells
        return cells.rename({LINE: PARENT})


@lru_cache(maxsize=16)
def json_fields(keys: frozenset[str], objects: frozenset[str] = frozenset()) -> JsonFields:
    return JsonFields(keys, objects)


@kernel
def _delimit(data: Any, records: Any, hits: Any, present: Any, keeps_object: Any) -> Any:
    room = 4 * len(records) * len(present) + (hits[:, 2] - hits[:, 1]).sum()
    out = np.empty(room, np.uint8)
    hit_of = np.empty(len(keeps_object), np.int64)
    size = first_hit = 0
    for record in range(len(records)):
        hit_of[:] = -1
        for hit in range(records[record, 3] - 1, first_hit - 1, -1):
            hit_of[hits[hit, 0]] = hit
        first_hit = records[record, 3]
        for field in present:
            if hit_of[field] >= 0:
                start, end = hits[hit_of[field], 1], hits[hit_of[field], 2]
                out[size] = _CELL_QUOTE
                size = _copy_value(data[start:end], keeps_object[field], out, size + 1)
                out[size] = _CELL_QUOTE
                size += 1
            out[size] = _CELL_END
            size += 1
        out[size - 1] = _ROW_END
    return out[:size]


@kernel
def _copy_value(value: Any, keeps_object: bool, out: Any, size: int) -> int:
    first, at, end = value[0], 0, len(value)
    if first in (OPEN_ARRAY, OPEN_OBJECT):
        out[size] = _NESTED
        size += 1
    if first in (_NULL, _NAN) or (first == OPEN_OBJECT and not keeps_object):
        return size
    if first == QUOTE:
        at, end = 1, end - 1
    while at < end:
        code = np.int64(value[at])
        at += 1
        if code == BACKSLASH and first == QUOTE:
            code, at = _unescape(value, at, end)
            if code >= 0x80:
                size = _write_utf8(code, out, size)
                continue
        out[size] = SPACE if _NESTED <= code <= _CELL_END else code
        size += 1
    return size


@kernel
def _unescape(value: Any, at: int, end: int) -> tuple[int, int]:
    """Return the character that the escape after a backslash stands for, and where it ends."""
    code = _hex_escape(value, at, end)
    if code < 0:
        return (np.int64(_UNESCAPED[value[at]]), at + 1) if value[at] < 0x80 else (SPACE, at)
    if 0xD800 <= code < 0xDC00 and value[at + 5] == BACKSLASH:
        low = _hex_escape(value, at + 6, end)
        if 0xDC00 <= low < 0xE000:
            return 0x10000 + ((code - 0xD800) << 10) + low - 0xDC00, at + 11
    # Half a pair is what is left of an emoji that a length limit cut through.
    return _REPLACEMENT if 0xD800 <= code < 0xE000 else code, at + 5


@kernel
def _hex_escape(value: Any, at: int, end: int) -> int:
    if at + 5 > end or value[at] != _UNICODE_ESCAPE:
        return -1
    code = 0
    for digit in range(at + 1, at + 5):
        code = code * 16 + _HEX[value[digit]]
    return code


@kernel
def _write_utf8(code: int, out: Any, size: int) -> int:
    following = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    out[size] = (0xFF80 >> following) & 0xFF | code >> 6 * following
    for step in range(1, following + 1):
        out[size + step] = 0x80 | (code >> 6 * (following - step)) & 0x3F
    return size + following + 1
