"""One pass over JSON text that finds its records and their wanted fields.

General parsers build every value of a record, of which a post needs about a twentieth, and give
up a whole block for one broken line. This builds nothing, and goes on at the next record.
"""

from typing import Any, NamedTuple

import numpy as np

from isogloss.compiled import inlined, uncounted
from isogloss.read.layouts.json_paths import RECENT, RECENT_BITS
from isogloss.read.layouts.json_value import LEVEL, NOT_OBJECT, UNFINISHED, WHOLE, scan_value
from isogloss.read.layouts.kernels import (
    CLOSE_ARRAY,
    COLON,
    COMMA,
    NEWLINE,
    OPEN_ARRAY,
    OPEN_OBJECT,
    SEMICOLON,
    SPACE,
    ZERO,
    line_breaks,
    skip_space,
    string_end,
)
from isogloss.read.limits import MAX_NESTING, MIB

_WORTH_COUNTING = 8 * MIB

RECORD = np.dtype([("state", np.int32), ("line", np.int32), ("hits_end", np.int32)])


class Scan(NamedTuple):
    data: Any  # (bytes,) the text, or nothing if no record in it was whole
    records: Any  # (records,) of RECORD; `line` counts from 0
    hits: Any  # (hits, 3): field, start, end
    bytes_used: int
    lines_used: int


def scan(text: bytes, paths: Any, fields: Any, *, last: bool) -> Scan:
    """Find objects, alone or in arrays, on one line or many. Unless `last`, the end may be cut."""
    # Room for the most that there can be. Unwritten pages cost no memory, but count against a cap.
    most_records, most_hits = 2 * len(text) // 3, len(text) // 4
    if len(text) > _WORTH_COUNTING:
        most_records, most_hits = 2 * text.count(b"{") + text.count(b"\n"), text.count(b":")
    data = np.frombuffer(text, np.uint8)
    records, hits = np.empty(most_records + 1, RECORD), np.empty((most_hits + 1, 3), np.int32)
    levels = np.empty(MAX_NESTING, LEVEL)
    table = paths, fields, np.zeros(1 << RECENT_BITS, RECENT)
    found, count, used, lines = _scan(data, last, table, records, hits, levels)
    return Scan(
        data if count else data[:0].copy(), records[:found].copy(), hits[:count].copy(), used, lines
    )


@uncounted
def _scan(
    data: Any, last: bool, table: Any, records: Any, hits: Any, levels: Any
) -> tuple[int, int, int, int]:
    at = used = found = count = lines = ZERO
    fault_line = -1
    while at < len(data):
        if _is_between_records(data, at):
            if data[at] == NEWLINE:
                used, lines = at + 1, lines + 1
            at += 1
            continue
        state, end, new_count = scan_value(data, at, table, hits, count, levels)
        if state != WHOLE:
            end = _next_record(data, at, end) if last or state != UNFINISHED else len(data)
            if end == len(data) and not last:
                break
        elif data[at] != OPEN_OBJECT:
            state = NOT_OBJECT
        else:
            count, fault_line = new_count, -1
        # A line of debris is one fault, however many values it seems to hold.
        if state == WHOLE or lines != fault_line:
            records[found].state, records[found].line, records[found].hits_end = state, lines, count
            found += 1
            fault_line = -1 if state == WHOLE else lines
        lines += line_breaks(data, at, end)
        at = used = end
    return found, count, used, lines


@inlined
def _is_between_records(data: Any, at: int) -> bool:
    if data[at] == OPEN_ARRAY:
        # An array of pages has two brackets. More than that is a value, held to the nesting limit.
        return not (at + 2 < len(data) and data[at + 1] == data[at + 2] == OPEN_ARRAY)
    return bool(data[at] <= SPACE or data[at] in (COMMA, SEMICOLON, CLOSE_ARRAY))


@inlined
def _next_record(data: Any, start: int, failed: int) -> int:
    """Return where to go on after the broken record at `start`."""
    size, margin = len(data), start
    while margin > 0 and data[margin - 1] <= SPACE and data[margin - 1] != NEWLINE:
        margin -= 1
    first_key = skip_space(data, start + 1)
    indented = data[start] == OPEN_OBJECT and line_breaks(data, start, first_key) > 0
    in_array = margin > 0 and data[margin - 1] in (COMMA, OPEN_ARRAY)
    opening = min(string_end(data, first_key + 1), size) - start
    for at in range(start + 1, size):
        if data[at] == NEWLINE:
            brace = at + 1
            while brace < size and data[brace] <= SPACE and data[brace] != NEWLINE:
                brace += 1
            # An indented record's parts are indented further than it is.
            outer = brace < size and data[brace] == OPEN_OBJECT and brace - at - 1 <= start - margin
            if outer or not indented:
                return at
        elif in_array and data[at] == OPEN_OBJECT and data[at - 1] != COLON:
            # Records that share a line are told from their parts by how they open.
            same = 0
            while same < opening and at + same < size and data[at + same] == data[start + same]:
                same += 1
            if same == opening and at + opening >= failed:
                return at
    return size
