"""One pass over JSON text that checks each record and notes where the wanted fields lie.

General parsers build every value of a record, of which a post needs about a twentieth, and give
up a whole block for one broken line. This builds nothing, and goes on at the next record.
"""

from typing import Any

import numpy as np
from numba import njit

from isogloss.read.limits import MAX_NESTING

WHOLE, BROKEN, NOT_OBJECT, TOO_DEEP, UNFINISHED = range(5)
TABLE_SLOTS = 1 << 14

QUOTE, BACKSLASH, COMMA, COLON, NEWLINE, SPACE, SEMICOLON = b'"\\,:\n ;'
OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY = b"{}[]"
_ROOT, _UNNAMED = np.uint64(1), np.uint64(0)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# The bytes of a key as cells.key spells them; separators are 0.
_KEY_BYTES = np.frombuffer(
    bytes(range(256)).lower().translate(bytes.maketrans(b" _.-", bytes(4))), np.uint8
)
_IN_LITERAL = np.array([chr(c) in "+-." or bytes([c]).isalnum() for c in range(256)])
_IN_NUMBER = np.array([chr(c) in "+-.0123456789eE" for c in range(256)])
# Python writes NaN and Infinity, although JSON has neither.
_WORDS = np.array(
    [int.from_bytes(word[-8:]) for word in b"true false null NaN Infinity".split()], np.uint64
)

kernel = njit(cache=True, nogil=True)
inlined = njit(cache=True, nogil=True, inline="always")


@inlined
def byte(data: Any, at: int) -> Any:
    # An unsigned index spares the test for a negative one.
    return data[np.uint64(at)]


@inlined
def _skip_space(data: Any, at: int) -> int:
    while at < len(data) and byte(data, at) <= SPACE:
        at += 1
    return at


@inlined
def _string_end(data: Any, at: int) -> int:
    """Return where the string's closing quote is, or the line's end if that comes first."""
    while at < len(data):
        current = byte(data, at)
        if current in (QUOTE, NEWLINE):
            return at
        at += 2 if current == BACKSLASH and at + 1 < len(data) and data[at + 1] != NEWLINE else 1
    return at


@inlined
def _extend_path(path: Any, data: Any, start: int, end: int) -> Any:
    if path == _ROOT and start < end and _KEY_BYTES[byte(data, start)] == 0:
        path = path * _MULTIPLIER + np.uint64(byte(data, start))
    for at in range(start, end):
        folded = np.uint64(_KEY_BYTES[byte(data, at)])
        path = path * _MULTIPLIER + folded if folded else path
    return path


@inlined
def _slot(path: Any, paths: Any) -> int:
    slot = np.int64((path * _MULTIPLIER) >> np.uint64(50))
    while paths[slot] != path and paths[slot] != _UNNAMED:
        slot = (slot + 1) % TABLE_SLOTS
    return int(slot)


@kernel
def enter_key(spelling: Any, field: int, paths: Any, fields: Any) -> None:
    """Put a key in the open-addressing table that `scan` looks paths up in."""
    path = _extend_path(_ROOT, spelling, 0, len(spelling))
    slot = _slot(path, paths)
    paths[slot], fields[slot] = path, field


@kernel
def _scan_value(
    data: Any, at: int, paths: Any, fields: Any, hits: Any, count: int, stack: Any, outer: Any
) -> tuple[int, int, int]:
    """Check one value and add its wanted fields to `hits`. Return state, position and count."""
    size, depth, path, field = len(data), 0, _ROOT, -1
    while True:
        at = _skip_space(data, at)
        if at == size:
            return UNFINISHED, at, count
        first, hit, opened = byte(data, at), -1, False
        if field >= 0:
            hit, count = count, count + 1
            hits[hit, 0], hits[hit, 1] = field, at
        if first == QUOTE:
            at = _string_end(data, at + 1)
            if at == size or byte(data, at) != QUOTE:
                return UNFINISHED if at == size else BROKEN, at, count
            at += 1
        elif first in (OPEN_OBJECT, OPEN_ARRAY):
            if depth == MAX_NESTING:
                return TOO_DEEP, at, count
            # A closing bracket is two past its opening one. What arrays hold has no path.
            stack[depth, 0], stack[depth, 1] = first + 2, hit
            outer[depth] = path if first == OPEN_OBJECT else _UNNAMED
            depth, at, hit, opened = depth + 1, at + 1, -1, True
        else:
            start, word, numeric = at, np.uint64(0), True
            while at < size and _IN_LITERAL[byte(data, at)]:
                word = word << np.uint64(8) | np.uint64(byte(data, at))
                numeric &= _IN_NUMBER[byte(data, at)]
                at += 1
            if at == size:
                return UNFINISHED, at, count
            for known in _WORDS:
                numeric |= word == known
            if at == start or not numeric:
                return BROKEN, at, count

        while True:
            if hit >= 0:
                hits[hit, 2] = at
            if depth == 0:
                return WHOLE, at, count
            at = _skip_space(data, at)
            if at == size:
                return UNFINISHED, at, count
            if byte(data, at) != stack[depth - 1, 0]:
                break
            depth, at, opened = depth - 1, at + 1, False
            hit = stack[depth, 1]
        if not opened:
            if byte(data, at) != COMMA:
                return BROKEN, at, count
            at = _skip_space(data, at + 1)

        path, field = outer[depth - 1], -1
        if stack[depth - 1, 0] == CLOSE_OBJECT and at < size:
            if byte(data, at) != QUOTE:
                return BROKEN, at, count
            end = _string_end(data, at + 1)
            colon = _skip_space(data, end + 1)
            if colon >= size:
                return UNFINISHED, size, count
            if byte(data, end) != QUOTE or byte(data, colon) != COLON:
                return BROKEN, end, count
            if path != _UNNAMED:
                path = _extend_path(path, data, at + 1, end)
                field = fields[_slot(path, paths)]
            at = colon + 1


@kernel
def _next_record(data: Any, start: int, failed: int) -> int:
    """Return where to go on after the broken record at `start`, or -1 if more text is needed."""
    size, line_start = len(data), start
    while line_start > 0 and data[line_start - 1] <= SPACE and data[line_start - 1] != NEWLINE:
        line_start -= 1
    first_key = _skip_space(data, start + 1)
    indented = data[start] == OPEN_OBJECT and (data[start:first_key] == NEWLINE).any()
    in_array = line_start > 0 and data[line_start - 1] in (COMMA, OPEN_ARRAY)
    opening = data[start : _string_end(data, first_key + 1)]
    for at in range(start + 1, size):
        if in_array and data[at] == OPEN_OBJECT and data[at - 1] != COLON:
            # Records that share a line are told from their parts by how they open.
            same = data[at : at + len(opening)]
            if at >= failed - len(opening) and np.array_equal(same, opening):
                return at
        elif data[at] == NEWLINE:
            if not indented:
                return at
            brace = at + 1
            while brace < size and data[brace] <= SPACE and data[brace] != NEWLINE:
                brace += 1
            if brace < size and data[brace] == OPEN_OBJECT and brace - at - 1 <= start - line_start:
                return at
    return -1


@kernel
def scan(data: Any, last: bool, paths: Any, fields: Any) -> tuple[Any, Any, int, int]:
    """Find the records in `data`: objects, alone or in arrays, on one line or many.

    Returns records (state, start, line breaks before it, hits up to its end), hits (field, start,
    end), and how many bytes and line breaks were used. Unless `last`, the rest comes again.
    """
    size = len(data)
    # Room for the most that there can be; pages that are never written cost no memory.
    records = np.empty((size // 2 + 1, 4), np.int32)
    hits = np.empty((size // 4 + 1, 3), np.int32)
    stack, outer = np.empty((MAX_NESTING, 2), np.int64), np.empty(MAX_NESTING, np.uint64)
    at = used = found = count = lines = np.int64(0)
    while at < size:
        first = data[at]
        deep = at + 2 < size and data[at + 1] == OPEN_ARRAY and data[at + 2] == OPEN_ARRAY
        if (
            first <= SPACE
            or first in (COMMA, SEMICOLON, CLOSE_ARRAY)
            or (first == OPEN_ARRAY and not deep)
        ):
            at += 1
            if first == NEWLINE and at - used == 1:
                used, lines = at, lines + 1
            continue
        state, end, new_count = _scan_value(data, at, paths, fields, hits, count, stack, outer)
        if state != WHOLE:
            end = _next_record(data, at, end) if last or state != UNFINISHED else -1
            if end < 0 and not last:
                break
            end = size if end < 0 else end
        elif first != OPEN_OBJECT:
            state = NOT_OBJECT
        else:
            count = new_count
        lines += _line_breaks(data[used:at])
        # A line of debris is one fault, however many values it seems to hold.
        if (
            state == WHOLE
            or found == 0
            or records[found - 1, 0] == WHOLE
            or records[found - 1, 2] != lines
        ):
            records[found] = state, at, lines, count
            found += 1
        lines += _line_breaks(data[at:end])
        at = used = end
    return records[:found], hits[:count], used, lines


@kernel
def _line_breaks(data: Any) -> int:
    count = 0
    for at in range(len(data)):
        count += data[at] == NEWLINE
    return count
