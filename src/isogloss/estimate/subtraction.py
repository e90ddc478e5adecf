"""What an outsider can work out by combining all of a table's totals, and how to prevent it."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.estimate.sums import Cube, Mask


def recoverable(withheld: Mask) -> Mask:
    """Return the withheld cells whose value follows from the published ones.

    Index 0 of each axis is the total of the others. Random changes to the withheld cells are made
    to keep every total; a cell that then has not moved cannot move.
    """
    from scipy.sparse.linalg import lsqr

    found = np.zeros_like(withheld)
    axes = [axis for axis, length in enumerate(withheld.shape) if length > 1]
    if not axes or withheld.all() or not withheld.any():
        return found
    totals = _lines_through(withheld, axes).T
    changes = np.random.default_rng(0).uniform(-1, 1, totals.shape[1])
    changes -= lsqr(totals, totals @ changes, atol=1e-12, btol=1e-12, iter_lim=2000)[0]
    found[withheld] = np.abs(changes) < 1e-7
    return found


def _lines_through(withheld: Mask, axes: list[int]) -> csr_array:
    """Return each withheld cell's weight in the lines that it lies on, shape (cells, lines).

    A line's total counts against its parts, and each line's weights have length 1.
    """
    shape = (int(withheld.sum()), len(axes))
    lines, weights, count = np.empty(shape, np.int32), np.empty(shape), 0
    for column, axis in enumerate(axes):
        sizes = withheld.sum(axis, keepdims=True)
        numbers = count + np.arange(sizes.size, dtype=np.int32).reshape(sizes.shape)
        signs = np.where(np.indices(withheld.shape, sparse=True)[axis] == 0, -1, 1)
        lines[:, column] = np.broadcast_to(numbers, withheld.shape)[withheld]
        weights[:, column] = (signs / np.sqrt(sizes.clip(1)))[withheld]
        count += sizes.size
    starts = np.arange(0, lines.size + 1, len(axes), dtype=np.int32)
    return csr_array((weights.ravel(), lines.ravel(), starts), (len(lines), count))


def cheapest_box(cell: NDArray[Any], costs: Cube) -> tuple[Any, ...]:
    """Index the corners of a box around the cell. If all are withheld, they can move together
    without changing any total."""

    def corners(far: tuple[bool, ...]) -> Cube:
        return costs[
            tuple(slice(None) if f else slice(at, at + 1) for f, at in zip(far, cell, strict=True))
        ]

    total = np.zeros(costs.shape) + sum(map(corners, product([False, True], repeat=3)))
    for axis, at in enumerate(cell):
        if costs.shape[axis] > 1:
            total.swapaxes(0, axis)[at] = np.inf
    opposite = np.unravel_index(total.argmin(), costs.shape)
    return np.ix_(*zip(cell, opposite, strict=True))
