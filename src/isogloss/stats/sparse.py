"""Sparse-matrix steps that scipy lacks, or does slowly."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from isogloss.compiled import inlined, uncounted, uncounted_sums
from isogloss.stats.prefetch import prefetch

# Columns are unsigned, so that a kernel need not check them for counting from the end.
Parts = tuple[NDArray[np.int32], NDArray[np.uint32], NDArray[np.float32]]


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
    kept = room_for(matrix.shape[0], matrix.nnz)
    _keep(*parts(matrix), np.float32(floor), *kept)
    return filled(kept, matrix.shape[1])


@uncounted
def _keep(
    offsets: Any, columns: Any, values: Any, floor: Any, ends: Any, kept: Any, their: Any
) -> None:
    count = 0
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            kept[count], their[count] = columns[entry], values[entry]
            count += values[entry] >= floor
        ends[row + 1] = count


def parts(matrix: csr_array) -> Parts:
    """Return offsets, columns and values in fixed types, so that a kernel compiles only once."""
    offsets, columns = (np.asarray(each, np.int32) for each in (matrix.indptr, matrix.indices))
    return offsets, columns.view(np.uint32), np.asarray(matrix.data, np.float32)


def room_for(rows: int, entries: int) -> Parts:
    """Return the parts of a matrix for a kernel to fill, with one entry to spare."""
    size = entries + 1
    return np.zeros(rows + 1, np.int32), np.empty(size, np.uint32), np.empty(size, np.float32)


def filled(room: Parts, width: int) -> csr_array:
    offsets, columns, values = room
    entries = values[: offsets[-1]], columns[: offsets[-1]].view(np.int32), offsets
    return csr_array(entries, (len(offsets) - 1, width))


def times_dense(matrix: csr_array, table: NDArray[np.float32]) -> NDArray[np.float32]:
    product = np.zeros((matrix.shape[0], table.shape[1]), np.float32)
    _times_dense(*parts(matrix), np.ascontiguousarray(table, np.float32), product)
    return product


@uncounted_sums
def _times_dense(offsets: Any, columns: Any, values: Any, table: Any, product: Any) -> None:
    for row in range(len(product)):
        first, stop = offsets[row], offsets[row + 1]
        add_rows(product[row], table, columns[first:stop], values[first:stop])


@inlined
def add_rows(out: Any, table: Any, rows: Any, weights: Any) -> None:
    """`out += weights @ table[rows]`. Four at a time wait for memory together."""
    fours = len(rows) // 4
    for four in range(fours):
        at = 4 * four
        for coming in rows[at + 8 : at + 12]:
            for line in range(4):
                prefetch(table, np.int64(coming) * len(out) + 16 * line)
        a, b, c, d = table[rows[at]], table[rows[at + 1]], table[rows[at + 2]], table[rows[at + 3]]
        p, q, r, s = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
        for i in range(len(out)):
            out[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i]
    for at in range(4 * fours, len(rows)):
        a, p = table[rows[at]], weights[at]
        for i in range(len(out)):
            out[i] += p * a[i]
