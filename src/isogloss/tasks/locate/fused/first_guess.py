"""A quick log-linear guess over all cells. It picks the shortlist and spreads what is left."""

from functools import reduce
from itertools import groupby
from typing import Any

import numpy as np

from isogloss.compiled import uncounted_sums
from isogloss.stats.extremes import larger
from isogloss.stats.products import add_by_group
from isogloss.stats.sparse import add_rows, parts
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.clues import Clue, Leaning, Votes

Weights = dict[str, float]
BUILT_IN: Weights = {"votes": 1.0, "dialect": 1.0}

_LEAST = -25  # log-odds against the best cell; below this, float32 arithmetic slows or underflows


def first_guess(clues: list[Clue], background: Background, rows: int, weights: Weights) -> Floats:
    """Return probabilities, shape (rows, cells)."""
    weights = BUILT_IN | weights
    scores = voted(clues, background, rows)
    scores *= np.float32(weights["votes"])
    leanings = (clue for clue in clues if isinstance(clue, Leaning))
    # Leanings on the same zones are added up before they are spread over the cells.
    for _, alike in groupby(leanings, lambda clue: id(clue.zone_of_cell)):
        terms = [(np.float32(weights.get(clue.name, 0)), clue) for clue in alike]
        zones = terms[0][1].zone_of_cell
        if zones is None:
            for weight, clue in terms:
                _add_scaled(scores.ravel(), clue.scores.ravel(), weight)
        elif terms[0][1].scores.shape[1] > 1:
            add_by_group(scores, reduce(np.add, (w * clue.scores for w, clue in terms)), zones)
    _against_best(scores, np.log(background.prior))
    _normalise(np.exp(scores, out=scores))
    return scores


def voted(clues: list[Clue], background: Background, rows: int) -> Floats:
    """Return a log-ratio for every cell. Votes add up inside one logarithm: they echo each other
    too much to be multiplied."""
    cells = len(background.cells)
    lift = np.zeros((rows, cells), np.float32)
    for clue in clues:
        if isinstance(clue, Votes):
            _pool(lift, *parts(clue.matrix), 2 * clue.trust / np.sqrt(clue.totals + 0.5))
    _drift(lift, background.drift, np.empty(cells, np.uint32), np.empty(cells, np.float32))
    return np.log(lift, out=lift)


@uncounted_sums
def _pool(pooled: Any, offsets: Any, cells: Any, votes: Any, factors: Any) -> None:
    for row in range(len(pooled)):
        for entry in range(offsets[row], offsets[row + 1]):
            pooled[row, cells[entry]] += factors[row] * votes[entry]


@uncounted_sums
def _drift(pooled: Any, drift: Any, cells: Any, votes: Any) -> None:
    """Replace each row by 1 + row @ drift."""
    for row in range(len(pooled)):
        own, count = pooled[row], np.uint64(0)
        for cell in range(len(own)):
            cells[count], votes[count] = cell, own[cell]
            count += np.uint64(own[cell] > 0)
        for cell in range(len(own)):
            own[cell] = 1
        add_rows(own, drift, cells[:count], votes[:count])


@uncounted_sums
def _add_scaled(scores: Any, more: Any, weight: Any) -> None:
    for at in range(len(scores)):
        scores[at] += weight * more[at]


@uncounted_sums
def _against_best(scores: Any, base: Any) -> None:
    for row in range(len(scores)):
        own = scores[row]
        best = own[0] + base[0]
        for cell in range(len(own)):
            best = larger(best, own[cell] + base[cell])
        for cell in range(len(own)):
            own[cell] = larger(own[cell] + base[cell] - best, np.float32(_LEAST))


@uncounted_sums
def _normalise(odds: Any) -> None:
    for row in range(len(odds)):
        own, total = odds[row], np.float32(0)
        for cell in range(len(own)):
            total += own[cell]
        factor = np.float32(1) / total
        for cell in range(len(own)):
            own[cell] *= factor
