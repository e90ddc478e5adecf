"""The pairs of a region and a period that hold anyone to speak of.

By day most hold nobody, and measuring them too would take most of a run's time and memory.
"""

import numpy as np

from isogloss.estimate.sums import Cube, Sums

# Fewer say nothing of how regions differ, and are far too few to publish.
TELLING_AUTHORS = 3


class Lines:
    """`sums` has a row for each pair, and a column for each topic; `dense` has every cell."""

    def __init__(self, dense: Sums) -> None:
        kept = dense.authors[:, :, 0] >= TELLING_AUTHORS
        kept[0] = kept[:, 0] = True
        self.regions, self._periods = np.nonzero(kept)
        self.dense = dense
        self.sums = Sums(**{name: self.of(cube) for name, cube in vars(dense).items()})

    def of(self, cube: Cube) -> Cube:
        return cube[self.regions, self._periods]

    def whole(self, values: Cube) -> Cube:
        """Return, for each row, that of the whole collection in the same period."""
        return values[self._periods]

    def spread(self, values: Cube) -> Cube:
        """Return a cube, with zeros in the other pairs."""
        cube = np.zeros(self.dense.authors.shape)
        cube[self.regions, self._periods] = values
        return cube
