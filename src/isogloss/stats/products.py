"""Products with a sparse matrix, in fewer passes than scipy takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compiled import uncounted
from isogloss.stats.sparse import filled, parts, room_for


def times_sparse(left: csr_array, right: csr_array, rows: NDArray[Any] | None = None) -> csr_array:
    """`left[rows] @ right`, for a narrow `right` and no negative entries. Zeros are left out."""
    rows = np.arange(left.shape[0]) if rows is None else np.array(rows, np.int64)
    one, other, width = parts(left), parts(right), right.shape[1]
    room = room_for(len(rows), _most_entries(rows, *one[:2], other[0], width))
    _times_sparse(rows, *one, *other, np.zeros(width, np.float32), *room)
    return filled(room, width)


@uncounted
def _most_entries(rows: Any, offsets: Any, columns: Any, inner: Any, width: int) -> int:
    total = 0
    for row in rows:
        entries = 0
        for column in columns[offsets[row] : offsets[row + 1]]:
            entries += inner[column + 1] - inner[column]
            if entries > width:
                break
        total += min(entries, width)
    return total


@uncounted
def _times_sparse(
    rows: Any,
    offsets: Any,
    columns: Any,
    values: Any,
    inner_offsets: Any,
    inner_columns: Any,
    inner_values: Any,
    sums: Any,
    ends: Any,
    found: Any,
    totals: Any,
) -> None:
    count = 0
    for at in range(len(rows)):
        for entry in range(offsets[rows[at]], offsets[rows[at] + 1]):
            first, stop = inner_offsets[columns[entry]], inner_offsets[columns[entry] + 1]
            for inner in range(np.uint32(first), np.uint32(stop)):
                column = found[count] = inner_columns[inner]
                before = sums[column]
                after = sums[column] = before + values[entry] * inner_values[inner]
                count += (before == 0) & (after != 0)
        for entry in range(ends[at], count):
            totals[entry], sums[found[entry]] = sums[found[entry]], 0
        ends[at + 1] = count


def dense_times(table: NDArray[np.float32], matrix: csr_array) -> NDArray[np.float32]:
    """`table @ matrix`, for a matrix with about one entry in each row."""
    product, entries = np.zeros((len(table), matrix.shape[1]), np.float32), parts(matrix)
    rows = np.repeat(np.arange(matrix.shape[0], dtype=np.uint32), np.diff(matrix.indptr))
    _dense_times(np.ascontiguousarray(table, np.float32), rows, *entries[1:], product)
    return product


@uncounted
def _dense_times(table: Any, rows: Any, columns: Any, values: Any, product: Any) -> None:
    for at in range(len(table)):
        for entry in range(len(rows)):
            product[at, columns[entry]] += table[at, rows[entry]] * values[entry]


def add_by_group(table: NDArray[np.float32], values: NDArray[Any], groups: NDArray[Any]) -> None:
    """`table += values[:, groups]`."""
    _add_by_group(table, np.ascontiguousarray(values, np.float32), groups.astype(np.uint32))


@uncounted
def _add_by_group(table: Any, values: Any, groups: Any) -> None:
    for row in range(len(table)):
        for column in range(len(groups)):
            table[row, column] += values[row, groups[column]]
