"""Rows of hashed features, too many to store with values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compiled import kernel


class RowSets:
    """Which columns each row has: a binary matrix that spends no memory on values."""

    def __init__(self, offsets: NDArray[Any], columns: NDArray[np.int32], width: int) -> None:
        self.offsets, self.columns, self.width = offsets.astype(np.int64), columns, width

    @classmethod
    def stack(cls, parts: list["RowSets"]) -> "RowSets":
        lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        return cls(np.cumsum(lengths), np.concatenate([p.columns for p in parts]), parts[0].width)

    def unite(self, groups: NDArray[Any], count: int) -> "RowSets":
        """Return `count` rows, each the union of the rows in its group. Group -1 is dropped."""
        order = np.argsort(groups, kind="stable")
        firsts = np.searchsorted(groups[order], np.arange(count + 1))
        return RowSets(*_unite(self.offsets, self.columns, order, firsts, self.width), self.width)

    def take(self, rows: NDArray[Any], renumbered: NDArray[np.int32], width: int) -> csr_array:
        """Return the rows as a matrix, with new column numbers. Number -1 drops a column."""
        offsets, columns = _take(self.offsets, self.columns, rows.astype(np.int64), renumbered)
        return csr_array((np.ones(len(columns), np.float32), columns, offsets), (len(rows), width))


@kernel
def _unite(offsets: Any, columns: Any, order: Any, firsts: Any, width: int) -> tuple[Any, Any]:
    united, ends = np.empty(len(columns), np.int32), np.zeros(len(firsts), np.int64)
    seen = np.zeros(width // 8 + 1, np.uint8)  # bits, to stay within the processor's cache
    count = 0
    for group in range(len(firsts) - 1):
        for row in order[firsts[group] : firsts[group + 1]]:
            for column in columns[offsets[row] : offsets[row + 1]]:
                if not seen[column >> 3] & (1 << (column & 7)):
                    seen[column >> 3] |= 1 << (column & 7)
                    united[count] = column
                    count += 1
        for column in united[ends[group] : count]:
            seen[column >> 3] = 0
        ends[group + 1] = count
    return ends, united[:count]


@kernel
def _take(offsets: Any, columns: Any, rows: Any, renumbered: Any) -> tuple[Any, Any]:
    room = 1
    for row in rows:
        room += offsets[row + 1] - offsets[row]
    taken, ends = np.empty(room, np.int32), np.zeros(len(rows) + 1, np.int32)
    count = 0
    for i, row in enumerate(rows):
        for column in columns[offsets[row] : offsets[row + 1]]:
            taken[count] = renumbered[column]
            count += renumbered[column] >= 0
        ends[i + 1] = count
    return ends, taken[:count]
