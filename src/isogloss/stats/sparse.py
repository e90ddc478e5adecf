"""Sparse-matrix steps that scipy lacks, or does slowly."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from isogloss.compiled import kernel

_GRAIN = 0.01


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


@kernel(fastmath=True)
def _times_dense(offsets: Any, columns: Any, values: Any, table: Any) -> Any:
    product = np.zeros((len(offsets) - 1, table.shape[1]), np.float32)
    for row in range(len(offsets) - 1):
        out = product[row]
        for entry in range(offsets[row], offsets[row + 1]):
            source, value = table[columns[entry]], values[entry]
            for i in range(len(out)):
                out[i] += value * source[i]
    return product


def thinned(chances: NDArray[np.float32], draws: NDArray[np.float64]) -> csr_array:
    """Make rows sparse without bias: small probabilities are rounded up or down by systematic
    sampling, so each row keeps its sum and each cell its expected value."""
    return csr_array(_thin(chances, draws), shape=chances.shape)


@kernel
def _thin(chances: Any, draws: Any) -> tuple[Any, Any, Any]:
    room = len(chances) * (int(1 / _GRAIN) + 2)
    values, columns = np.empty(room, np.float32), np.empty(room, np.int32)
    ends, count = np.zeros(len(chances) + 1, np.int32), 0
    for row in range(len(chances)):
        small = 0.0
        for chance in chances[row]:
            small += chance * (chance < _GRAIN)
        step = small / np.ceil(small / _GRAIN) if small > 0 else 1.0
        due = draws[row]
        for column, chance in enumerate(chances[row]):
            value = np.float64(chance)
            if chance < _GRAIN:
                due += chance / step
                value = np.floor(due) * step
                due -= np.floor(due)
            if value > 0:
                values[count], columns[count] = value, column
                count += 1
        ends[row + 1] = count
    return values[:count].copy(), columns[:count].copy(), ends
