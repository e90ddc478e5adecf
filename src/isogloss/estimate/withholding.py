"""Which cells to withhold: the small ones, and enough others that subtraction cannot find them."""

import numpy as np
from numpy.typing import NDArray

from isogloss.estimate.subtraction import cheapest_box, recoverable
from isogloss.estimate.sums import Cube, Mask
from isogloss.privacy import MIN_AUTHORS

_SOMEBODY = 0.5  # in squared probabilities; below this, a cell holds only slivers of many authors


def too_few(authors: Cube) -> Mask:
    # Ten authors of probability 1 must not fall short by a rounding error.
    return authors < MIN_AUTHORS - 1e-4


def withheld_cells(authors: Cube, sure: Cube, unlisted: Mask, empty: Mask) -> Mask:
    """Return the cells to withhold. All arrays broadcast to (regions, periods, topics).

    Index 0 of each axis is the total of the others. `sure` sums squared probabilities, `unlisted`
    cells are never published, and `empty` ones are published as having no data.
    """
    withheld = (too_few(authors) | unlisted) & ~empty
    empty = np.broadcast_to(empty, authors.shape)
    positions: tuple[NDArray[np.int64], ...] = np.indices(authors.shape, sparse=True)
    # A total goes last, since its parts go with it.
    loss = authors * 1e4 ** sum((at == 0) & (at.size > 1) for at in positions)
    while True:
        _protect_lines(withheld, authors, sure, empty)
        exposed = recoverable(withheld) & too_few(authors) & (sure >= _SOMEBODY)
        if not exposed.any():
            return withheld
        count = withheld.sum()
        for cell in np.argwhere(exposed):
            withheld[cheapest_box(cell, np.where(empty, np.inf, loss * ~withheld))] = True
        if withheld.sum() == count:
            return withheld


def _protect_lines(withheld: Mask, authors: Cube, sure: Cube, empty: Mask) -> None:
    count = -1
    while count < withheld.sum():
        count = withheld.sum()
        for axis in range(3):
            lines, closed = withheld.swapaxes(axis, -1), empty.swapaxes(axis, -1)
            # A withheld total could be added up from its parts, or divided out of a share.
            lines |= lines[..., :1] & ~closed
            _protect(lines, authors.swapaxes(axis, -1), sure.swapaxes(axis, -1), closed)


def _protect(withheld: Mask, authors: Cube, sure: Cube, empty: Mask) -> None:
    """Withhold the smallest shown cell of each line whose total would give too much away."""
    hidden = authors * withheld
    remainder, largest = hidden.sum(axis=-1), hidden.max(axis=-1)
    # Slivers of probability from many authors describe nobody, however little they add up to.
    describes_a_few = too_few(remainder) & ((sure * withheld).sum(axis=-1) >= _SOMEBODY)
    is_one_cell = ~too_few(largest) & (remainder - largest < 0.5)
    shown = np.where(withheld | empty, np.inf, authors)
    shown[..., 0] += 1e15  # a total goes last
    exposed = np.nonzero((describes_a_few | is_one_cell) & ~withheld[..., 0] & ~empty[..., 0])
    withheld[(*exposed, shown[exposed].argmin(axis=-1))] = True
