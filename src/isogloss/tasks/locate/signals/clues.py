"""The two forms in which a signal gives evidence, and the features that each gives the ranker.

`describe` fills an array of shape (features, rows, listed + 1). The last candidate stands for the
cells that are not listed, and is described as the least of those that are.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compiled import uncounted_sums
from isogloss.stats.extremes import larger, smaller
from isogloss.stats.sparse import parts
from isogloss.tasks.locate.cells import SCALES, Floats
from isogloss.tasks.locate.signals.background import Background

Listed = NDArray[np.uint32]  # (rows, listed) cells


@dataclass(frozen=True)
class Votes:
    """Weights on a few cells, shape (rows, cells). `trust` weighs them in the first guess."""

    matrix: csr_array
    trust: float
    # From a cell for each row to the row's n-grams that voted for it most.
    telling: Callable[[NDArray[np.int64]], NDArray[np.int32]] | None = None

    FEATURES: ClassVar[int] = 2 * SCALES + 1

    @cached_property
    def totals(self) -> Floats:
        return self.matrix @ np.ones(self.matrix.shape[1], np.float32)  # type: ignore[no-any-return]

    @property
    def informs(self) -> NDArray[np.bool_]:
        return self.totals > 0.03

    def muted(self) -> "Votes":
        return Votes(csr_array(self.matrix.shape, dtype=np.float32), self.trust)

    def describe(self, listed: Listed, background: Background, out: Floats) -> None:
        """The votes around each candidate, against chance and by themselves, and all the row's."""
        if self.matrix.nnz:
            _around(
                *parts(self.matrix), listed, background.cells.likeness, background.expected, out
            )
            np.log(out[:-1], out=out[:-1])
            out[-1] = np.log(1 + 4 * self.totals)[:, None]
        else:
            out.fill(0)


@dataclass(frozen=True)
class Leaning:
    """About a log-ratio for every zone, shape (rows, zones), with each cell's zone. Without that,
    the zones are the cells."""

    name: str
    scores: Floats
    zone_of_cell: NDArray[Any] | None = None

    FEATURES: ClassVar[int] = 2

    @classmethod
    def flat(cls, name: str, rows: int, cells: int) -> "Leaning":
        """No evidence, at little cost."""
        return cls(name, np.zeros((rows, 1), np.float32), np.zeros(cells, np.uint32))

    @cached_property
    def _ends(self) -> Floats:
        ends = np.empty((2, len(self.scores)), np.float32)
        _least_and_most(np.ascontiguousarray(self.scores, np.float32), ends)
        return ends

    @property
    def informs(self) -> NDArray[np.bool_]:
        return np.asarray(self._ends[1] - self._ends[0] > 0.1)

    def muted(self) -> "Leaning":
        return replace(self, scores=np.zeros_like(self.scores))

    def describe(self, listed: Listed, background: Background, out: Floats) -> None:
        """The candidate's score, and its gap to the best."""
        zones = np.arange(self.scores.shape[1]) if self.zone_of_cell is None else self.zone_of_cell
        scores = np.ascontiguousarray(self.scores, np.float32)
        _pick(scores, zones.astype(np.uint32), listed, out[0])
        np.subtract(self._ends[1][:, None] + 1, out[0], out=out[1])
        np.negative(np.log(out[1], out=out[1]), out=out[1])


Clue = Votes | Leaning


@uncounted_sums
def _around(
    offsets: Any, cells: Any, votes: Any, listed: Any, likeness: Any, expected: Any, out: Any
) -> None:
    one, four = np.float32(1), np.float32(4)
    for row in range(len(listed)):
        first, stop = np.uint32(offsets[row]), np.uint32(offsets[row + 1])
        if first == stop:
            for feature in range(2 * SCALES):
                for rank in range(out.shape[2]):
                    out[feature, row, rank] = one
            continue
        for rank in range(listed.shape[1]):
            candidate = listed[row, rank]
            a = b = c = d = np.float32(0)
            for entry in range(first, stop):
                scales, vote = likeness[candidate, cells[entry]], votes[entry]
                a, b = a + vote * scales[0], b + vote * scales[1]
                c, d = c + vote * scales[2], d + vote * scales[3]
            around = (a, b, c, d)
            for scale in range(SCALES):
                out[scale, row, rank] = one + around[scale] / expected[candidate, scale]
                out[SCALES + scale, row, rank] = one + four * around[scale]
        for feature in range(2 * SCALES):
            end_with_least(out[feature, row])


@uncounted_sums
def _pick(scores: Any, zones: Any, listed: Any, out: Any) -> None:
    for row in range(len(listed)):
        for rank in range(listed.shape[1]):
            out[row, rank] = scores[row, zones[listed[row, rank]]]
        end_with_least(out[row])


@uncounted_sums
def _least_and_most(scores: Any, ends: Any) -> None:
    for row in range(len(scores)):
        least = most = scores[row, 0]
        for zone in range(scores.shape[1]):
            least, most = smaller(least, scores[row, zone]), larger(most, scores[row, zone])
        ends[0, row], ends[1, row] = least, most


@uncounted_sums
def end_with_least(values: Any) -> None:
    least = values[0]
    for rank in range(len(values) - 1):
        least = smaller(least, values[rank])
    values[-1] = least
