"""A few likely cells for each row, described for the ranker, and the probability left outside."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.compiled import uncounted_sums
from isogloss.stats.extremes import larger
from isogloss.stats.products import dense_times, times_sparse
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.cells import SCALES, Cells, Floats
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.clues import Clue, Listed, end_with_least

LISTED = 24
_LANES = 64  # at least LISTED
_OWN = 2 + SCALES  # features that come from no clue


@dataclass(frozen=True)
class Shortlist:
    """The last candidate stands for every cell that is not listed."""

    listed: Listed
    unlisted: Floats  # (rows, cells) the first guess, with 0 for those listed
    left: Floats  # (rows,) its sum
    features: Floats  # (rows, listed + 1, features); the first is the first guess's logarithm

    @classmethod
    def of(cls, guess: Floats, clues: list[Clue], background: Background) -> "Shortlist":
        """This changes `guess`."""
        rows, cells = guess.shape
        listed, left = np.zeros((rows, min(LISTED, cells)), np.uint32), np.empty(rows, np.float32)
        ends = np.cumsum([_OWN, *(clue.FEATURES for clue in clues)])
        # Each feature's values lie together, so that they are written and read many at a time.
        features = np.empty((ends[-1], rows, listed.shape[1] + 1), np.float32)
        scratch = np.empty(max(cells, _LANES), np.float32), np.empty(cells, np.uint32)
        _take_best(guess, listed, features[0], *scratch)
        left[:] = features[0, :, -1]
        np.log(features[0], out=features[0])
        features[1] = np.arange(features.shape[2]) == listed.shape[1]
        _look_up(np.log(background.expected), listed, features[2:_OWN])
        for clue, first, stop in zip(clues, ends, ends[1:], strict=False):
            clue.describe(listed, background, features[first:stop])
        return cls(listed, guess, left, np.moveaxis(features, 0, -1))

    def targets(self, homes: csr_array, cells: Cells) -> Floats:
        """How far each candidate is the right cell, and in the right region.

        Shape (rows, 2, listed + 1).
        """
        levels = []
        for right in (homes, times_sparse(homes, cells.same_region)):
            rows, listed = np.repeat(np.arange(len(self.left)), np.diff(right.indptr)), self.listed
            rest = np.bincount(rows, self.unlisted[rows, right.indices], len(listed)) / self.left
            is_right = np.take_along_axis(right.toarray(), listed, axis=1) > 0
            levels.append(np.column_stack([is_right, rest]))
        return np.stack(levels, axis=1, dtype=np.float32)

    def regions(self, homes: csr_array, cells: Cells) -> tuple[Floats, Floats]:
        """Return how each candidate divides among the regions, and which is the true one.

        Each row numbers its own: those listed, the true one, and one that weighs as much in a sum
        of squares as all the others. Shapes: (rows, listed + 1, regions) and (rows, regions).
        """
        region = cells.same_region.indices[cells.same_region.indptr[:-1]]  # by its first cell
        named = region[np.column_stack([self.listed, homes.toarray().argmax(axis=1)])]
        numbers, count = (named[:, :, None] == named[:, None]).argmax(axis=2), named.shape[1]
        answers = np.eye(count + 1, dtype=np.float32)[numbers]
        truth = answers[:, -1].copy()
        members = from_entries(np.arange(len(cells)), region, 1, (len(cells),) * 2)
        rest = dense_times(self.unlisted, members) / self.left[:, None]
        answers[:, -1, :-1] = np.take_along_axis(rest, named, axis=1) * (
            numbers == np.arange(count)
        )
        np.put_along_axis(rest, named, 0, axis=1)
        answers[:, -1, -1] = np.linalg.norm(rest, axis=1)
        return answers, truth

    def spread(self, chances: Floats) -> Floats:
        """Turn the ranker's (rows, listed + 1) into probabilities of all cells."""
        # If every cell is listed, the last candidate stands for none.
        has_rest = self.listed.shape[1] < self.unlisted.shape[1]
        chances = chances / (1 if has_rest else chances[:, :-1].sum(axis=1, keepdims=True))
        full = self.unlisted * (chances[:, -1] / self.left)[:, None]
        np.put_along_axis(full, self.listed, chances[:, :-1], axis=1)
        return np.asarray(full)


@uncounted_sums
def _take_best(guess: Any, listed: Any, taken: Any, values: Any, cells: Any) -> None:
    """Move each row's largest values to `taken`, and end that with the sum of the others."""
    wanted = listed.shape[1]
    for row in range(len(guess)):
        own, floor, count = guess[row], _floor(guess[row], values[:_LANES], wanted), np.uint64(0)
        for cell in range(len(own)):
            values[count], cells[count] = own[cell], cell
            count += np.uint64(own[cell] >= floor)
        for at in range(count):
            rank = np.int32(0)
            for other in range(count):
                is_tie = (values[other] == values[at]) & (other < at)
                rank += np.int32((values[other] > values[at]) | is_tie)
            if rank < wanted:
                listed[row, rank], taken[row, rank], own[cells[at]] = cells[at], values[at], 0
        left = np.float32(0)
        for cell in range(len(own)):
            left += own[cell]
        taken[row, wanted] = left + 1e-12


@uncounted_sums
def _floor(own: Any, lanes: Any, wanted: int) -> Any:
    """Return a value that `wanted` cells reach, and few more, from the best of each lane."""
    for lane in range(_LANES):
        lanes[lane] = 0
    for first in range(0, len(own), _LANES):
        some = own[first : first + _LANES]
        for lane in range(len(some)):
            lanes[lane] = larger(lanes[lane], some[lane])
    floor = np.float32(0)
    for lane in range(_LANES):
        reach = np.int32(0)
        for other in range(_LANES):
            reach += np.int32(lanes[other] >= lanes[lane])
        floor = larger(floor, lanes[lane] if reach >= wanted else np.float32(0))
    return floor


@uncounted_sums
def _look_up(table: Any, listed: Any, out: Any) -> None:
    for feature in range(len(out)):
        for row in range(len(listed)):
            for rank in range(listed.shape[1]):
                out[feature, row, rank] = table[listed[row, rank], feature]
            end_with_least(out[feature, row])
