"""Sparse-matrix steps that scipy lacks, or does slowly."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array


def from_entries(
    rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: tuple[int, int]
) -> csr_array:
    """Build a float32 matrix, adding up repeated entries."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array(
        (np.broadcast_to(values, rows.shape).astype(np.float32), (rows, columns)), shape
    )


def with_values(matrix: csr_array, values: ArrayLike) -> csr_array:
    # Copies, because scipy sorts and prunes index arrays in place.
    copied = np.asarray(values, np.float32), matrix.indices.copy(), matrix.indptr.copy()
    return csr_array(copied, matrix.shape)


def scale_rows(matrix: csr_array, factors: NDArray[Any]) -> csr_array:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def row_shares(matrix: csr_array, damping: float = 1e-12) -> csr_array:
    """Divide each row by its sum plus `damping`."""
    return scale_rows(matrix, 1 / (matrix.sum(axis=1) + damping))


def without_small(matrix: csr_array, floor: float) -> csr_array:
    kept = matrix.data >= floor
    offsets = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr].astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], offsets), matrix.shape)


def parts(matrix: csr_array) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]:
    """Return offsets, columns and values in fixed types, so that a kernel compiles only once."""
    offsets, columns = (np.asarray(each, np.int32) for each in (matrix.indptr, matrix.indices))
    return offsets, columns, np.asarray(matrix.data, np.float32)


def times_dense(matrix: csr_array, table: NDArray[np.float32]) -> NDArray[np.float32]:
    """`matrix @ table`, vectorised and without holding the interpreter lock."""
    return _times_dense(*parts(matrix), np.ascontiguousarray(table, np.float32))  # type: ignore[no-any-return]


@njit(cache=True, nogil=True, fastmath=True)
def _times_dense(offsets: Any, columns: Any, values: Any, table: Any) -> Any:
    product = np.zeros((len(offsets) - 1, table.shape[1]), np.float32)
    for row in range(len(offsets) - 1):
        out = product[row]
        for entry in range(offsets[row], offsets[row + 1]):
            source, value = table[columns[entry]], values[entry]
            for i in range(len(out)):
                out[i] += value * source[i]
    return product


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


@njit(cache=True, nogil=True)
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


@njit(cache=True, nogil=True)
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
