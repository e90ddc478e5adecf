"""Looking up a field's dotted path while scanning, by a hash of its key."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from isogloss.compiled import inlined, uncounted
from isogloss.read.cells import KEY_SEPARATORS
from isogloss.read.layouts.kernels import ZERO, byte, eight_bytes

ROOT, UNNAMED = np.uint64(1), np.uint64(0)

# A key as it was spelled under one parent, its path, and its field or -1.
RECENT = np.dtype([("spelling", np.uint64), ("path", np.uint64), ("field", np.int64)])
RECENT_BITS = 12

_SLOT_BITS = 14
_SLOTS = 1 << _SLOT_BITS
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
# As in cells.key, case does not count and separators leave the hash as it is.
_COUNTS = np.array([chr(code) not in KEY_SEPARATORS for code in range(256)], np.uint64)
_ADDED = np.frombuffer(bytes(range(256)).lower(), np.uint8) * _COUNTS * _SPREAD
_ROTATION = 7 * _COUNTS


def path_table(keys: Sequence[str]) -> tuple[Any, Any]:
    """Return an open-addressing table: the hash in each slot, and its position in `keys` or -1."""
    paths, fields = np.zeros(_SLOTS, np.uint64), np.full(_SLOTS, -1, np.int32)
    for field, key in enumerate(keys):
        for spelling in {key, json.dumps(key)[1:-1]}:
            _enter(np.frombuffer(spelling.encode(errors="replace"), np.uint8), field, paths, fields)
    return paths, fields


@inlined
def look_up(parent: Any, data: Any, start: int, end: int, table: Any) -> tuple[Any, int]:
    """Return the path and the field of the key between `start` and `end`.

    Records repeat their keys, so one is first sought as it is spelled, eight bytes at a time.
    """
    paths, fields, recent = table
    spelling, at = parent * _SPREAD + np.uint64(end - start), start
    while at + 8 < len(data) and at < end:
        beyond = np.uint64(8 * max(at + 8 - end, 0))
        spelling = (spelling ^ eight_bytes(data, at) << beyond) * _SPREAD
        spelling ^= spelling >> np.uint64(29)
        at += 8
    known = recent[spelling >> np.uint64(64 - RECENT_BITS)]
    if known.spelling != spelling or at < end:
        known.spelling, known.path = (
            spelling + np.uint64(at < end),
            extend_path(parent, data, start, end),
        )
        known.field = fields[slot_of(known.path, paths)]
    return known.path, known.field


@inlined
def extend_path(path: Any, data: Any, start: int, end: int) -> Any:
    if start < end and not _COUNTS[byte(data, start)]:
        path += np.uint64(byte(data, start))
    for at in range(start, end):
        turn = _ROTATION[byte(data, at)]
        path = (path << turn | path >> (-turn & np.uint64(63))) + _ADDED[byte(data, at)]
    return path


@inlined
def slot_of(path: Any, paths: Any) -> int:
    slot = np.int64((path * _SPREAD) >> np.uint64(64 - _SLOT_BITS))
    while paths[slot] != path and paths[slot] != UNNAMED:
        slot = (slot + 1) % _SLOTS
    return int(slot)


@uncounted
def _enter(spelling: Any, field: int, paths: Any, fields: Any) -> None:
    path = extend_path(ROOT, spelling, ZERO, len(spelling))
    slot = slot_of(path, paths)
    paths[slot], fields[slot] = path, field
