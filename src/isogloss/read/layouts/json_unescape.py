"""Scanned JSON fields as plain text, which polars cuts into cells in one call."""

from string import hexdigits
from typing import Any

import numpy as np
import polars as pl

from isogloss.compiled import inlined, uncounted
from isogloss.read.cells import NESTED
from isogloss.read.layouts.json_scan import Scan
from isogloss.read.layouts.kernels import (
    BACKSLASH,
    OPEN_ARRAY,
    OPEN_OBJECT,
    QUOTE,
    SPACE,
    STRIDE,
    ZERO,
    byte,
    copy_stride,
    plain_bytes,
)
from isogloss.text.utf8 import pieces, write_utf8

# These control characters, with which cells are marked, become spaces in a value.
_NESTED, _LAST_MARK = NESTED.encode() + b"\x1f"
_NULL, _NAN, _UNICODE_ESCAPE = b"nNu"
_UNESCAPED = np.frombuffer(bytes.maketrans(b"bfnrt", b"\b\f\n\r\t"), np.uint8)
_HEX = np.array([int(chr(c), 16) if chr(c) in hexdigits else -(1 << 20) for c in range(256)])
_REPLACEMENT = 0xFFFD


def cell_texts(scan: Scan, columns: Any, keeps_object: Any) -> pl.Series:
    """Return the cells of the fields in `columns`, one column after another."""
    column_of = np.zeros(len(keeps_object), np.int64)
    column_of[columns] = np.arange(len(columns)) * len(scan.records)
    out = np.empty(STRIDE + (scan.hits[:, 2] - scan.hits[:, 1] + 1).sum(), np.uint8)
    starts = np.full(len(columns) * len(scan.records), -1, np.int64)
    sizes = np.zeros_like(starts)
    size = _copy(scan.data, scan.records, scan.hits, column_of, keeps_object, out, starts, sizes)
    return pieces(out[:size], starts, sizes)


@uncounted
def _copy(
    data: Any,
    records: Any,
    hits: Any,
    column_of: Any,
    keeps_object: Any,
    out: Any,
    starts: Any,
    sizes: Any,
) -> int:
    size = first_hit = ZERO
    for record in range(len(records)):
        for hit in range(first_hit, records[record].hits_end):
            field, start, end = hits[hit, 0], np.int64(hits[hit, 1]), np.int64(hits[hit, 2])
            cell = column_of[field] + record
            # Where two fields have one key, the first wins.
            if starts[cell] < 0:
                starts[cell] = size
                size = _copy_value(data, start, end, keeps_object[field], out, size)
                sizes[cell] = size - starts[cell]
        first_hit = records[record].hits_end
    return int(size)


@inlined
def _copy_value(data: Any, at: int, end: int, keeps_object: bool, out: Any, size: int) -> int:
    first = data[at]
    if first in (OPEN_ARRAY, OPEN_OBJECT):
        out[size] = _NESTED
        size += 1
    if first in (_NULL, _NAN) or (first == OPEN_OBJECT and not keeps_object):
        return size
    if first == QUOTE:
        at, end = at + 1, end - 1
    while at < end:
        if at + STRIDE < len(data):
            # Copying a whole stride and keeping part is quicker than copying just that part.
            copy_stride(data, at, out, size)
            plain = min(plain_bytes(data, at), end - at)
            at, size = at + plain, size + plain
            if at == end:
                break
        code = np.int64(byte(data, at))
        at += 1
        if code == BACKSLASH and first == QUOTE:
            code, at = _unescape(data, at, end)
            if code >= 0x80:
                size = write_utf8(code, out, size)
                continue
        out[np.uint64(size)] = SPACE if code == 0 or _NESTED <= code <= _LAST_MARK else code
        size += 1
    return size


@inlined
def _unescape(data: Any, at: int, end: int) -> tuple[Any, int]:
    """Return the character that the escape after a backslash stands for, and where it ends."""
    code = _hex_escape(data, at, end)
    if code < 0:
        return (np.int64(_UNESCAPED[data[at]]), at + 1) if data[at] < 0x80 else (SPACE, at)
    if 0xD800 <= code < 0xDC00 and data[at + 5] == BACKSLASH:
        low = _hex_escape(data, at + 6, end)
        if 0xDC00 <= low < 0xE000:
            return 0x10000 + ((code - 0xD800) << 10) + low - 0xDC00, at + 11
    # Half a pair is what is left of an emoji that a length limit cut through.
    return _REPLACEMENT if 0xD800 <= code < 0xE000 else code, at + 5


@inlined
def _hex_escape(data: Any, at: int, end: int) -> int:
    if at + 5 > end or data[at] != _UNICODE_ESCAPE:
        return -1
    code = 0
    for digit in range(at + 1, at + 5):
        code = code * 16 + _HEX[data[digit]]
    return code
