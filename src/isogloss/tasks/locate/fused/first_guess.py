"""A quick log-linear guess over all cells. It picks the shortlist and spreads what is left."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import scale_rows, times_dense
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.signals.clues import Background, Clue, Leaning, Votes

Weights = dict[str, float]
BUILT_IN: Weights = {"votes": 1.0, "dialect": 1.0}

_LEAST = -25  # log-odds against the best cell; below this, float32 arithmetic slows or underflows
_PULL = 10  # rows' worth, towards the built-in weights


def _terms(clues: list[Clue], background: Background, rows: int) -> dict[str, Floats]:
    """Return a log-ratio for every cell from all the votes, and one from each leaning.

    Votes add up inside one logarithm: they echo each other too much to be multiplied.
    """
    votes = csr_array((rows, len(background.cells)), dtype=np.float32)
    for clue in clues:
        if isinstance(clue, Votes):
            votes = votes + scale_rows(
                clue.matrix, 2 * clue.trust / np.sqrt(clue.matrix.sum(axis=1) + 0.5)
            )
    lift = times_dense(votes, background.drift)
    leanings = {
        c.name: c.scores.take(c.zone_of_cell, axis=1) for c in clues if isinstance(c, Leaning)
    }
    return {"votes": np.log1p(lift, out=lift), **leanings}


def first_guess(clues: list[Clue], background: Background, rows: int, weights: Weights) -> Floats:
    """Return probabilities, shape (rows, cells)."""
    scores = np.tile(np.log(background.prior), (rows, 1))
    for name, term in _terms(clues, background, rows).items():
        term *= (BUILT_IN | weights).get(name, 0)
        scores += term
    scores -= scores.max(axis=1, keepdims=True)
    return softmax(np.maximum(scores, _LEAST, out=scores))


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
