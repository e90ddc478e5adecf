"""A quick log-linear guess over all cells. It picks the shortlist and spreads what is left."""

from itertools import groupby
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.compiled import uncounted_sums
from isogloss.stats.extremes import larger
from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import add_rows, parts
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.clues import Clue, Leaning, Votes

Weights = dict[str, float]
BUILT_IN: Weights = {"votes": 1.0, "dialect": 1.0}

_LEAST = -25  # log-odds against the best cell; below this, float32 arithmetic slows or underflows
_PULL = 10  # rows' worth, towards the built-in weights


def first_guess(clues: list[Clue], background: Background, rows: int, weights: Weights) -> Floats:
    """Return probabilities, shape (rows, cells)."""
    weights = BUILT_IN | weights
    scores = _voted(clues, background, rows)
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
            summed = np.array(sum(w * clue.scores for w, clue in terms), np.float32, order="C")
            _add_by_zone(scores, summed, zones.astype(np.uint32))
    _against_best(scores, np.log(background.prior))
    _normalise(np.exp(scores, out=scores))
    return scores


def _voted(clues: list[Clue], background: Background, rows: int) -> Floats:
    """Votes add up inside one logarithm: they echo each other too much to be multiplied."""
    cells = len(background.cells)
    lift = np.zeros((rows, cells), np.float32)
    for clue in clues:
        if isinstance(clue, Votes):
            _pool(lift, *parts(clue.matrix), 2 * clue.trust / np.sqrt(clue.totals + 0.5))
    _drift(lift, background.drift, np.empty(cells, np.uint32), np.empty(cells, np.float32))
    return np.log(lift, out=lift)


def _terms(clues: list[Clue], background: Background, rows: int) -> dict[str, Floats]:
    """Return a log-ratio for every cell from all the votes, and one from each leaning."""
    leanings = {
        c.name: c.scores if c.zone_of_cell is None else c.scores.take(c.zone_of_cell, axis=1)
        for c in clues
        if isinstance(c, Leaning)
    }
    return {"votes": _voted(clues, background, rows), **leanings}


def learn_weights(examples: list[tuple[list[Clue], Background, csr_array]]) -> Weights:
    """Fit the terms' weights to out-of-fold clues and true homes, by damped Newton steps."""
    named = [_terms(clues, background, homes.shape[0]) for clues, background, homes in examples]
    terms = np.concatenate([np.stack(list(each.values()), axis=1) for each in named])
    base = np.concatenate([np.tile(np.log(b.prior), (h.shape[0], 1)) for _, b, h in examples])
    right = np.concatenate([homes.toarray() > 0 for *_, homes in examples])
    start = np.array([BUILT_IN.get(name, 0) for name in named[0]], np.float32)
    weights = start.copy()
    for _ in range(6):
        chances = softmax(base + weights @ terms)
        wanted = (chances + 1e-20) * right
        wanted /= wanted.sum(axis=1, keepdims=True) + 1e-30
        means, goals = ((terms @ mix[:, :, None])[:, :, 0] for mix in (chances, wanted))
        slope = (means - goals).sum(axis=0) + _PULL * (weights - start)
        squares = ((terms * chances[:, None]) @ terms.transpose(0, 2, 1)).sum(axis=0)
        step = np.linalg.solve(squares - means.T @ means + _PULL * np.eye(len(start)), slope)
        weights -= step / max(1, np.abs(step).max() / 0.4)
    return dict(zip(named[0], weights.tolist(), strict=True))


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
def _add_by_zone(scores: Any, by_zone: Any, zones: Any) -> None:
    for row in range(len(scores)):
        for cell in range(len(zones)):
            scores[row, cell] += by_zone[row, zones[cell]]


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
