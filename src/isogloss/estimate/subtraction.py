"""What an outsider can work out by combining all of a table's totals, and how to prevent it."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.estimate.sums import Cube, Mask
from isogloss.stats.sparse import from_entries


def recoverable(withheld: Mask) -> Mask:
    """Return the withheld cells whose value follows from the published ones.

    Index 0 of each axis is the total of the others. Random changes to the withheld cells are made
    to keep every total; a cell that then has not moved cannot move.
    """
    from scipy.sparse.linalg import lsqr

    cells, found = np.nonzero(withheld), np.zeros_like(withheld)
    axes = [axis for axis, length in enumerate(withheld.shape) if length > 1]
    if not axes or withheld.all() or not withheld.any():
        return found
    lines = [
        np.ravel_multi_index((*cells[:axis], 0, *cells[axis + 1 :]), withheld.shape) * 3 + axis
        for axis in axes
    ]
    _, line, sizes = np.unique(np.concatenate(lines), return_inverse=True, return_counts=True)
    signs = np.concatenate([np.where(cells[axis] == 0, -1, 1) for axis in axes])
    column, count = np.tile(np.arange(len(cells[0])), len(axes)), len(cells[0])
    totals = from_entries(line, column, signs / np.sqrt(sizes[line]), (len(sizes), count))
    changes, totals = np.random.default_rng(0).uniform(-1, 1, count), totals.astype(np.float64)
    changes -= lsqr(totals, totals @ changes, atol=1e-12, btol=1e-12, iter_lim=2000)[0]
    found[cells] = np.abs(changes) < 1e-7
    return found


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
