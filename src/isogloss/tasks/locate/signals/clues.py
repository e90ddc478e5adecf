"""The two forms in which a signal gives evidence, and the features that each gives the ranker."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compiled import kernel
from isogloss.stats.sparse import parts
from isogloss.tasks.locate.cells import SCALES, Cells, Floats

# Added to every area's share, so that one stray vote cannot make an unheard-of place the favourite.
_LEAST_SHARE = np.float32(0.002)
_DRIFT = np.array([0.4, 0.3, 0.15, 0.15], np.float32)  # how a vote divides among the scales


@dataclass(frozen=True)
class Background:
    """Where labelled authors are, before any evidence."""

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


@dataclass(frozen=True)
class Votes:
    """Weights on a few cells, shape (rows, cells). `trust` weighs them in the first guess."""

    matrix: csr_array
    trust: float
    # From a cell for each row to the row's n-grams that voted for it most.
    telling: Callable[[NDArray[np.int64]], NDArray[np.int32]] | None = None

    @property
    def informs(self) -> NDArray[np.bool_]:
        return np.asarray(self.matrix.sum(axis=1) > 0.03)

    def muted(self) -> "Votes":
        return Votes(csr_array(self.matrix.shape, dtype=np.float32), self.trust)

    def features(self, listed: NDArray[np.int32], background: Background) -> Floats:
        """Return shape (rows, listed, 2 * SCALES + 1): the votes around each candidate, against
        chance and by themselves, and all of the row's votes."""
        likeness = background.cells.likeness
        found = _around(*parts(self.matrix), listed, likeness, background.expected)
        return np.log(found, out=found)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Leaning:
    """About a log-ratio for every zone, shape (rows, zones), with each cell's zone."""

    name: str
    scores: Floats
    zone_of_cell: NDArray[Any]

    @property
    def informs(self) -> NDArray[np.bool_]:
        return np.asarray(np.ptp(self.scores, axis=1) > 0.1)

    def muted(self) -> "Leaning":
        return replace(self, scores=np.zeros_like(self.scores))

    def features(self, listed: NDArray[np.int32], background: Background) -> Floats:
        """Return shape (rows, listed, 2): the candidate's score, and its gap to the best."""
        own = np.take_along_axis(self.scores, self.zone_of_cell[listed], axis=1)
        return np.stack([own, -np.log1p(self.scores.max(axis=1, keepdims=True) - own)], axis=-1)


Clue = Votes | Leaning


@kernel(fastmath=True)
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
                out[scale] += around / expected[candidate, scale]
                out[SCALES + scale] += 4 * around
            out[2 * SCALES] += 4 * total
    return found
