"""Which cells to withhold: the small ones, and enough others that subtraction cannot find them."""

import numpy as np
from numpy.typing import NDArray

from isogloss.estimate.sums import Cube

MIN_AUTHORS = 10
Mask = NDArray[np.bool_]


def too_few(authors: Cube) -> Mask:
    # Ten authors of probability 1 must not fall short by a rounding error.
    return authors < MIN_AUTHORS - 1e-4


def withheld_cells(authors: Cube, unlisted: Mask, empty: Mask) -> Mask:
    """Return the cells to withhold. All arrays broadcast to (regions, periods, topics).

    Index 0 of each axis is the total of the others. `unlisted` cells are never published, and
    `empty` ones are published as having no data.
    """
    withheld = (too_few(authors) | unlisted) & ~empty
    empty = np.broadcast_to(empty, authors.shape)
    while True:
        count = withheld.sum()
        # A topic's authors and share would give away the total that they belong to.
        withheld |= withheld[:, :, :1]
        for axis in range(3):
            _protect(
                withheld.swapaxes(axis, -1), authors.swapaxes(axis, -1), empty.swapaxes(axis, -1)
            )
        if withheld.sum() == count:
            return withheld


def _protect(withheld: Mask, authors: Cube, empty: Mask) -> None:
    """In each line where one withheld cell can be worked out, withhold the smallest shown one."""
    if withheld.shape[-1] < 2:
        return
    hidden = authors * withheld
    count, largest = withheld.sum(axis=-1), hidden.max(axis=-1)
    alone = (largest >= 0.5) & (hidden.sum(axis=-1) - largest < 0.5)
    shown = np.where(withheld | empty, np.inf, authors)
    # A total is withheld only as a last resort.
    shown[..., 0] += 1e15
    exposed = np.nonzero(((count == 1) | alone) & np.isfinite(shown.min(axis=-1)))
    withheld[(*exposed, shown[exposed].argmin(axis=-1))] = True
