"""Checking one JSON value, and noting where its wanted fields lie."""

from typing import Any

import numpy as np

from isogloss.compiled import inlined
from isogloss.read.layouts.json_paths import ROOT, UNNAMED, look_up
from isogloss.read.layouts.kernels import (
    CLOSE_OBJECT,
    COLON,
    COMMA,
    OPEN_ARRAY,
    OPEN_OBJECT,
    QUOTE,
    ZERO,
    byte,
    eight_bytes,
    skip_space,
    string_end,
)
from isogloss.read.limits import MAX_NESTING

WHOLE, BROKEN, NOT_OBJECT, TOO_DEEP, UNFINISHED = range(5)
# A level of nesting: the bracket that closes it, the hit that it is the value of, and its path.
LEVEL = np.dtype([("closer", np.int64), ("hit", np.int64), ("path", np.uint64)])

_IN_LITERAL = np.array([chr(code) in "+-." or bytes([code]).isalnum() for code in range(256)])
_IN_NUMBER = np.array([chr(code) in "+-.0123456789eE" for code in range(256)])
# Python writes NaN and Infinity, although JSON has neither.
_WORDS = tuple(int.from_bytes(word) for word in (b"true", b"false", b"null", b"NaN", b"Infinity"))
# The commonest values, with the comma that most often follows, as `eight_bytes` reads them.
_NULL, _TRUE, _FALSE = (
    np.uint64(int.from_bytes(word.rjust(8, b"\0"), "little"))
    for word in (b"null,", b"true,", b"false,")
)


@inlined
def scan_value(
    data: Any, at: int, table: Any, hits: Any, count: int, levels: Any
) -> tuple[int, int, int]:
    """Add (field, start, end) rows to `hits`. Return the state, the position and the hit count."""
    size, depth, path, field = len(data), 0, ROOT, -1
    while True:
        at = skip_space(data, at)
        if at == size:
            return UNFINISHED, at, count
        first, hit, opened = byte(data, at), -1, False
        if field >= 0:
            hit, count = count, count + 1
            hits[hit, 0], hits[hit, 1] = field, at
        if first in (OPEN_OBJECT, OPEN_ARRAY):
            if depth == MAX_NESTING:
                return TOO_DEEP, at, count
            # A closing bracket's code is two past its opening one's. Arrays' items have no path.
            levels[depth].closer, levels[depth].hit = first + 2, hit
            levels[depth].path = path if first == OPEN_OBJECT else UNNAMED
            depth, at, hit, opened = depth + 1, at + 1, -1, True
        else:
            state, at = _scan_scalar(data, at)
            if state != WHOLE:
                return state, at, count

        while True:
            if hit >= 0:
                hits[hit, 2] = at
            if depth == 0:
                return WHOLE, at, count
            at = skip_space(data, at)
            if at == size:
                return UNFINISHED, at, count
            if byte(data, at) != levels[depth - 1].closer:
                break
            depth, at, opened = depth - 1, at + 1, False
            hit = levels[depth].hit
        if not opened:
            if byte(data, at) != COMMA:
                return BROKEN, at, count
            at = skip_space(data, at + 1)

        path, field = levels[depth - 1].path, -1
        if levels[depth - 1].closer == CLOSE_OBJECT and at < size:
            if byte(data, at) != QUOTE:
                return BROKEN, at, count
            end = string_end(data, at + 1)
            colon = skip_space(data, end + 1)
            if colon >= size:
                return UNFINISHED, size, count
            if byte(data, end) != QUOTE or byte(data, colon) != COLON:
                return BROKEN, end, count
            if path != UNNAMED:
                path, field = look_up(path, data, at + 1, end, table)
            at = colon + 1


@inlined
def _scan_scalar(data: Any, start: int) -> tuple[int, int]:
    if byte(data, start) == QUOTE:
        at = string_end(data, start + 1)
        if at == len(data):
            return UNFINISHED, at
        return (WHOLE, at + 1) if byte(data, at) == QUOTE else (BROKEN, at)
    if start + 8 < len(data):
        ahead = eight_bytes(data, start)
        if ahead << np.uint64(24) in (_NULL, _TRUE):
            return WHOLE, start + 4
        if ahead << np.uint64(16) == _FALSE:
            return WHOLE, start + 5
    at, word, numeric = start, ZERO, True
    while at < len(data) and _IN_LITERAL[byte(data, at)]:
        word = word << 8 | np.int64(byte(data, at))
        numeric &= _IN_NUMBER[byte(data, at)]
        at += 1
    if at == len(data):
        return UNFINISHED, at
    return WHOLE if at > start and (numeric or word in _WORDS) else BROKEN, at
