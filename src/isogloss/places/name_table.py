"""A hash table of names that compiled code can probe a character at a time."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import kernel
from isogloss.stats.splits import mix
from isogloss.text import characters as chars

EMPTY = np.uint64(0xCBF29CE484222325)  # the hash of no characters
_PRIME = np.uint64(0x100000001B3)
_SLOTS = 1 << 21
_PREFIX_SLOTS = 1 << 23


def hash_table(keys: pl.Series, marks: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """Return the table. Every prefix of a key carries the highest of its keys' `marks`."""
    code_points = chars.code_points(keys)
    ends = keys.str.len_chars().cum_sum().cast(pl.Int64).to_numpy()
    return _fill(chars.character_table()[0][code_points], ends, marks.astype(np.uint8))


@kernel(inline="always")
def extend(value: np.uint64, character: Any) -> np.uint64:
    return (value ^ np.uint64(character)) * _PRIME


@kernel
def _fill(characters: Any, ends: Any, marks: Any) -> tuple[Any, Any, Any]:
    """Return an open-addressed table of key numbers, each key's hash, and marks for prefixes."""
    slots, hashes = np.full(_SLOTS, -1, np.int32), np.empty(len(ends), np.uint64)
    prefixes = np.zeros(_PREFIX_SLOTS, np.uint8)
    for key in range(len(ends)):
        value = EMPTY
        for at in range(ends[key - 1] if key else 0, ends[key]):
            prefix = mix(value) % np.uint64(_PREFIX_SLOTS)
            prefixes[prefix] = max(prefixes[prefix], marks[key])
            value = extend(value, characters[at])
        slot = np.int64(mix(value) % np.uint64(_SLOTS))
        while slots[slot] >= 0:
            slot = (slot + 1) % _SLOTS
        slots[slot], hashes[key] = key, value
    return slots, hashes, prefixes


@kernel(inline="always")
def find(table: Any, value: np.uint64) -> int:
    slots, hashes, _ = table
    slot = np.int64(mix(value) % np.uint64(_SLOTS))
    while slots[slot] >= 0 and hashes[slots[slot]] != value:
        slot = (slot + 1) % _SLOTS
    return int(slots[slot])


@kernel
def find_text(table: Any, characters: Any, start: int, end: int) -> int:
    value = EMPTY
    for at in range(start, end):
        value = extend(value, characters[at])
    return find(table, value)


@kernel(inline="always")
def prefix_mark(table: Any, value: np.uint64) -> int:
    return int(table[2][mix(value) % np.uint64(_PREFIX_SLOTS)])
