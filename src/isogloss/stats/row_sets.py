"""Rows of hashed features, too many to store with values."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compiled import uncounted
from isogloss.stats.prefetch import prefetch
from isogloss.stats.sparse import filled, room_for

_AHEAD = 32  # columns of the next row, which are asked for early


class RowSets:
    """Which columns each row has: a binary matrix that spends no memory on values."""

    def __init__(self, offsets: NDArray[Any], columns: NDArray[np.int32], width: int) -> None:
        self.offsets, self.columns, self.width = offsets.astype(np.int64), columns, width

    @classmethod
    def stack(cls, parts: list["RowSets"]) -> "RowSets":
        lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        return cls(np.cumsum(lengths), np.concatenate([p.columns for p in parts]), parts[0].width)

    @classmethod
    def merge(cls, parts: list[tuple[NDArray[np.int32], "RowSets"]], count: int) -> "RowSets":
        """Return `count` rows, each the union of those that have its number in the parts. It is
        `stack` and then `unite` with one copy fewer. No part has a number twice."""
        sizes = np.zeros(count + 1, np.int64)
        for rows, part in parts:
            sizes[rows + 1] += np.diff(part.offsets)
        whole = cls(np.cumsum(sizes), np.empty(sizes.sum() + 1, np.int32), parts[0][1].width)
        free = whole.offsets.copy()
        for rows, part in parts:
            _deal(part.offsets, part.columns, rows.astype(np.int64), free, whole.columns)
        return whole._united(np.arange(count), np.arange(count + 1), whole.columns)

    def unite(self, groups: NDArray[Any], count: int) -> "RowSets":
        """Return `count` rows, each the union of the rows in its group. Group -1 is dropped."""
        order = np.argsort(groups, kind="stable")
        firsts = np.searchsorted(groups[order], np.arange(count + 1))
        return self._united(order, firsts, np.empty(len(self.columns) + 1, np.int32))

    def _united(self, order: NDArray[Any], firsts: NDArray[Any], room: NDArray[Any]) -> "RowSets":
        ends = np.zeros(len(firsts), np.int64)
        seen = np.zeros(self.width // 8 + 1, np.uint8)  # bits, to stay within the processor's cache
        _unite(self.offsets, self.columns.view(np.uint32), order, firsts, seen, ends, room)
        room.resize(ends[-1], refcheck=False)
        return RowSets(ends, room, self.width)

    def take(self, rows: NDArray[Any], renumbered: NDArray[np.int32], width: int) -> csr_array:
        """Return the rows as a matrix, with new column numbers. Number -1 drops a column."""
        starts, stops = self.offsets[rows], self.offsets[rows + 1]
        room = room_for(len(rows), int((stops - starts).sum()))
        _take(starts, stops, self.columns.view(np.uint32), renumbered, *room)
        return filled(room, width)


@uncounted
def _deal(offsets: Any, columns: Any, rows: Any, free: Any, dealt: Any) -> None:
    for at in range(len(rows)):
        own, into = columns[offsets[at] : offsets[at + 1]], dealt[free[rows[at]] :]
        for entry in range(len(own)):
            into[entry] = own[entry]
        free[rows[at]] += len(own)


@uncounted
def _unite(
    offsets: Any, columns: Any, order: Any, firsts: Any, seen: Any, ends: Any, united: Any
) -> None:
    count = 0
    for group in range(len(firsts) - 1):
        for row in order[firsts[group] : firsts[group + 1]]:
            for column in columns[offsets[row] : offsets[row + 1]]:
                united[count], bit = column, 1 << (column & 7)
                count += seen[column >> 3] & bit == 0
                seen[column >> 3] |= bit
        for column in united[ends[group] : count]:
            seen[column >> 3] = 0
        ends[group + 1] = count


@uncounted
def _take(
    starts: Any, stops: Any, columns: Any, renumbered: Any, ends: Any, taken: Any, ones: Any
) -> None:
    count = 0
    for at in range(len(starts)):
        if at + 1 < len(starts):
            for column in columns[starts[at + 1] : stops[at + 1]][:_AHEAD]:
                prefetch(renumbered, column)
        for column in columns[starts[at] : stops[at]]:
            taken[count], ones[count] = renumbered[column], 1
            count += renumbered[column] >= 0
        ends[at + 1] = count
