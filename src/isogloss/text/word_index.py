"""Look up millions of token hashes in a fixed set of words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.compiled import kernel


class WordIndex:
    """An open-addressed table; several times faster than a binary search or a join."""

    def __init__(self, hashes: NDArray[np.uint64]) -> None:
        self.hashes = np.array(hashes)
        self._slots = fill_slots(self.hashes, 4 << len(hashes).bit_length())

    def __len__(self) -> int:
        return len(self.hashes)

    def find(self, hashes: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Return each hash's position among the words, or -1."""
        return _find(self.hashes, self._slots, hashes)  # type: ignore[no-any-return]


@kernel(inline="always")
def find_slot(words: Any, slots: Any, value: np.uint64) -> int:
    mask = len(slots) - 1
    slot = int(np.int64(value) & mask)
    while slots[slot] >= 0 and words[slots[slot]] != value:
        slot = (slot + 1) & mask
    return slot


@kernel
def fill_slots(words: Any, size: int) -> Any:
    slots = np.full(size, -1, np.int32)
    for position in range(len(words)):
        slots[find_slot(words, slots, words[position])] = position
    return slots


@kernel
def _find(words: Any, slots: Any, hashes: Any) -> Any:
    found, mask = np.empty(len(hashes), np.int32), np.uint64(len(slots) - 1)
    # A pass with no branch lets the processor wait for many slots at once.
    for i in range(len(hashes)):
        found[i] = slots[hashes[i] & mask]
    for i in range(len(hashes) if len(words) else 0):
        if (found[i] >= 0) & (words[max(found[i], 0)] != hashes[i]):
            found[i] = slots[find_slot(words, slots, hashes[i])]
    return found
