"""A hash table of names that compiled code can probe a character at a time."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import inlined, uncounted
from isogloss.stats.splits import mix
from isogloss.text.characters import character_table
from isogloss.text.utf8 import code_points

EMPTY = np.uint64(0xCBF29CE484222325)  # the hash of no characters
_PRIME = np.uint64(0x100000001B3)
_SLOTS_PER_KEY, _MARKS_PER_KEY = 2, 16
_KEY = 4  # a mark holds how easily a prefix is met, plus this times how easily a key is


def hash_table(
    keys: pl.Series, ease: NDArray[Any], runs_on: NDArray[Any]
) -> tuple[NDArray[Any], ...]:
    """Return an open-addressed table of key numbers, each key's hash, and marks by hash.

    A key's `ease` is from 1 to 3. If it `runs_on` over several words, its prefixes have it too.
    """
    characters = character_table()[0][code_points(keys)]
    ends = keys.str.len_chars().cum_sum().cast(pl.Int64).to_numpy()
    size = 1 << len(keys).bit_length()
    # numpy asks for huge pages, where numba would not, which speeds up random probes.
    table = (
        np.full(_SLOTS_PER_KEY * size, -1, np.int32),
        np.empty(len(keys), np.uint64),
        np.full(_MARKS_PER_KEY * size, 0, np.uint8),
    )
    _fill(characters, ends, ease.astype(np.uint8), runs_on.astype(np.bool_), table)
    return table


@inlined
def extend(value: np.uint64, character: Any) -> np.uint64:
    return (value ^ np.uint64(character)) * _PRIME


@inlined
def _position(value: np.uint64, array: Any) -> np.uint64:
    return mix(value) & np.uint64(len(array) - 1)


@uncounted
def _fill(characters: Any, ends: Any, ease: Any, runs_on: Any, table: Any) -> None:
    slots, hashes, marks = table
    for key in range(len(ends)):
        value = EMPTY
        for at in range(ends[key - 1] if key else 0, ends[key]):
            if runs_on[key]:
                held = marks[_position(value, marks)]
                marks[_position(value, marks)] = max(held, held - held % _KEY + ease[key])
            value = extend(value, characters[at])
        held = marks[_position(value, marks)]
        marks[_position(value, marks)] = max(held, held % _KEY + _KEY * ease[key])
        slot = np.int64(_position(value, slots))
        while slots[slot] >= 0:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot], hashes[key] = key, value


@inlined
def find(table: Any, value: np.uint64) -> int:
    slots, hashes, _ = table
    slot = np.int64(_position(value, slots))
    while slots[slot] >= 0 and hashes[slots[slot]] != value:
        slot = (slot + 1) & (len(slots) - 1)
    return int(slots[slot])


@inlined
def find_text(table: Any, characters: Any, start: int, end: int) -> int:
    value = EMPTY
    for at in range(start, end):
        value = extend(value, characters[at])
    return find(table, value) if ease_of(table, value)[0] else -1


@inlined
def ease_of(table: Any, value: np.uint64) -> tuple[int, int]:
    """Return at least the ease of any key that this is, and of any that it is a prefix of.

    Most text is neither, which this tells in one read from memory.
    """
    mark = table[2][_position(value, table[2])]
    return mark // _KEY, mark % _KEY
