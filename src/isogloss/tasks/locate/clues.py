"""The two forms in which a signal gives evidence, and the features that each gives the ranker."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.sparse import parts
from isogloss.tasks.locate.cells import NEAR, SCALES, Cells, Floats


@dataclass(frozen=True)
class Background:
    """Where labelled authors are, before any evidence."""

    cells: Cells
    prior: Floats  # (cells,)

    @cached_property
    def expected(self) -> Floats:
        """The share of authors around each cell at each scale, shape (cells, SCALES)."""
        flat = self.prior @ self.cells.likeness.reshape(len(self.cells), -1)
        return np.asarray(flat.reshape(-1, SCALES))

    @cached_property
    def drift(self) -> Floats:
        """The chance that someone near one cell is in another, shape (cells, cells)."""
        return np.asarray(
            self.cells.likeness[:, :, NEAR] * self.prior / self.expected[:, NEAR, None]
        )


@dataclass(frozen=True)
class Votes:
    """Weights on a few cells, shape (rows, cells). `trust` is their weight when untrained."""

    matrix: csr_array
    trust: float

    def features(self, listed: NDArray[np.int32], background: Background) -> Floats:
        """Return shape (rows, listed, 2 * SCALES + 1): votes around each candidate, against
        chance and by themselves, and all of the row's votes."""
        found = _around(*parts(self.matrix), listed, background.cells.likeness, background.expected)
        return np.log(found, out=found)  # type: ignore[no-any-return]

    @property
    def informs(self) -> NDArray[np.bool_]:
        return np.asarray(np.diff(self.matrix.indptr) > 0)

    @property
    def weights(self) -> list[float]:
        return [self.trust * share for share in (0.25, 0.25, 0.1, 0.4)] + [0.0] * (SCALES + 1)


@dataclass(frozen=True)
class Leaning:
    """A log-ratio for every zone, shape (rows, zones), with each cell's zone."""

    scores: Floats
    zone_of_cell: NDArray[np.int32]
    trust: float

    def features(self, listed: NDArray[np.int32], background: Background) -> Floats:
        """Return shape (rows, listed, 2): the candidate's score, and its gap to the best."""
        own = np.take_along_axis(self.scores, self.zone_of_cell[listed], axis=1)
        return np.stack([own, -np.log1p(self.scores.max(axis=1, keepdims=True) - own)], axis=-1)

    @property
    def informs(self) -> NDArray[np.bool_]:
        return np.asarray(self.scores.any(axis=1))

    @property
    def weights(self) -> list[float]:
        """None: `trust` has already gone into the shortlist's first guess."""
        return [0.0, 0.0]


Clue = Votes | Leaning


@njit(cache=True, nogil=True, fastmath=True)
def _around(offsets: Any, cells: Any, votes: Any, listed: Any, likeness: Any, expected: Any) -> Any:
    found = np.ones((*listed.shape, 2 * SCALES + 1), np.float32)
    for row in range(len(listed)):
        first, stop = offsets[row], offsets[row + 1]
        if first == stop:
            continue
        total = votes[first:stop].sum()
        for rank in range(listed.shape[1]):
            candidate, out = listed[row, rank], found[row, rank]
            alike = likeness[candidate]
            a = b = c = d = np.float32(0)
            for entry in range(first, stop):
                scales, vote = alike[cells[entry]], votes[entry]
                a, b = a + vote * scales[0], b + vote * scales[1]
                c, d = c + vote * scales[2], d + vote * scales[3]
            for scale, around in enumerate((a, b, c, d)):
                out[scale] += around / (expected[candidate, scale] + 1e-4)
                out[SCALES + scale] += 4 * around
            out[2 * SCALES] += 4 * total
    return found
