"""Where labelled authors are, before any evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isogloss.tasks.locate.cells import SCALES, Cells, Floats

# Added to every area's share, so that one stray vote cannot make an unheard-of place the favourite.
_LEAST_SHARE = np.float32(0.002)
_DRIFT = np.array([0.4, 0.3, 0.15, 0.15], np.float32)  # how a vote divides among the scales


@dataclass(frozen=True)
class Background:
    cells: Cells
    labels: Floats  # (cells,) authors

    @cached_property
    def prior(self) -> Floats:
        return self.cells.prior_from(self.labels)

    @cached_property
    def expected(self) -> Floats:
        """The share of authors around each cell at each scale, shape (cells, SCALES)."""
        flat = self.prior @ self.cells.likeness.reshape(len(self.cells), -1)
        return np.asarray(flat.reshape(-1, SCALES) + _LEAST_SHARE)

    @cached_property
    def drift(self) -> Floats:
        """How many times likelier a vote for one cell makes each other, shape (cells, cells)."""
        shares = (_DRIFT / self.expected)[:, :, None]
        return np.asarray(np.matmul(self.cells.likeness, shares)[:, :, 0])
