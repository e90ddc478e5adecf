"""Learn the weights of the first guess."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.parallel import together
from isogloss.stats.softmax import softmax
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.fused.first_guess import BUILT_IN, Weights, voted
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.clues import Clue, Leaning

_PULL = 10  # rows' worth, towards the built-in weights


@dataclass(frozen=True)
class Examples:
    """Some rows' out-of-fold clues, and their true homes."""

    names: list[str]
    terms: Floats  # (rows, names, cells) a log-ratio from all the votes, and one from each leaning
    base: Floats  # (cells,)
    right: NDArray[np.bool_]  # (rows, cells)

    @classmethod
    def of(cls, clues: list[Clue], background: Background, homes: csr_array) -> "Examples":
        terms = {"votes": voted(clues, background, homes.shape[0])} | {
            c.name: c.scores if c.zone_of_cell is None else c.scores.take(c.zone_of_cell, axis=1)
            for c in clues
            if isinstance(c, Leaning)
        }
        stacked = np.stack(list(terms.values()), axis=1)
        return cls(list(terms), stacked, np.log(background.prior), homes.toarray() > 0)

    def slope_and_bend(self, weights: Floats) -> tuple[Floats, Floats]:
        """The first and second derivatives of the log loss."""
        terms = self.terms
        chances = softmax(self.base + weights @ terms)
        wanted = (chances + 1e-20) * self.right
        wanted /= wanted.sum(axis=1, keepdims=True) + 1e-30
        means, goals = ((terms @ mix[:, :, None])[:, :, 0] for mix in (chances, wanted))
        squares = ((terms * chances[:, None]) @ terms.transpose(0, 2, 1)).sum(axis=0)
        return (means - goals).sum(axis=0), squares - means.T @ means


def learn_weights(examples: list[Examples]) -> Weights:
    """By damped Newton steps."""
    names = examples[0].names
    start = np.array([BUILT_IN.get(name, 0) for name in names], np.float32)
    weights = start.copy()
    for _ in range(6):
        found = together(*(partial(each.slope_and_bend, weights) for each in examples))
        slope, bend = map(sum, zip(*found, strict=True))
        step = np.linalg.solve(bend + _PULL * np.eye(len(start)), slope + _PULL * (weights - start))
        weights -= step / max(1, np.abs(step).max() / 0.4)
    return dict(zip(names, weights.tolist(), strict=True))
