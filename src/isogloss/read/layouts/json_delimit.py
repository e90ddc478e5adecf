"""Scanned JSON fields as delimited text, which polars turns into columns in one call."""

from string import hexdigits
from typing import Any

import numpy as np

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
    inlined,
    kernel,
    plain_bytes,
)

# Control characters mark the cells off. Any that a value holds become spaces.
_NESTED, ABSENT, ROW_END, CELL_END = NESTED.encode() + b"\x1d\x1e\x1f"
_NULL, _NAN, _UNICODE_ESCAPE = b"nNu"
_UNESCAPED = np.frombuffer(bytes.maketrans(b"bfnrt", b"\b\f\n\r\t"), np.uint8)
_HEX = np.array([int(chr(c), 16) if chr(c) in hexdigits else -(1 << 20) for c in range(256)])
_REPLACEMENT = 0xFFFD


def delimit(scan: Scan, columns: Any, keeps_object: Any) -> bytes:
    """Write a row for each record, with the fields in `columns`.

    An empty line comes first, or polars would take a first cell such as "x^2" for compressed data.
    """
    room = (
        STRIDE
        + 1
        + 2 * len(scan.records) * len(columns)
        + (scan.hits[:, 2] - scan.hits[:, 1]).sum()
    )
    out, hit_of = np.empty(room, np.uint8), np.full(len(keeps_object), -1)
    size = _delimit(scan.data, scan.records, scan.hits, columns, keeps_object, hit_of, out)
    return out[:size].tobytes()


@kernel
def _delimit(
    data: Any, records: Any, hits: Any, columns: Any, keeps_object: Any, hit_of: Any, out: Any
) -> int:
    out[0] = ROW_END
    size, first_hit = ZERO + 1, ZERO
    for record in range(len(records)):
        # Where two fields have one key, the first wins.
        for hit in range(records[record].hits_end - 1, first_hit - 1, -1):
            hit_of[hits[hit, 0]] = hit
        first_hit = records[record].hits_end
        for field in columns:
            hit, hit_of[field] = hit_of[field], -1
            if hit < 0:
                out[size] = ABSENT
                size += 1
            else:
                start, end = np.int64(hits[hit, 1]), np.int64(hits[hit, 2])
                size = _copy_value(data, start, end, keeps_object[field], out, size)
            out[size] = CELL_END
            size += 1
        out[size - 1] = ROW_END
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
                size = _write_utf8(code, out, size)
                continue
        out[np.uint64(size)] = SPACE if code == 0 or _NESTED <= code <= CELL_END else code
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


@inlined
def _write_utf8(code: int, out: Any, size: int) -> int:
    following = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    out[size] = (0xFF80 >> following) & 0xFF | code >> 6 * following
    for step in range(1, following + 1):
        out[size + step] = 0x80 | (code >> 6 * (following - step)) & 0x3F
    return size + following + 1
