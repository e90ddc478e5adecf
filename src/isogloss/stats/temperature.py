"""Temperature scaling: one number that makes a softmax as sure as it is right."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.softmax import softmax

_OPTIONS = np.geomspace(1 / 4, 4, 49, dtype=np.float32)
_PRIOR_PRECISION = 8  # of the log of the temperature, and of each offset
_FLOOR = -1e4  # a method may rule a class out with minus infinity


def brier_temperature(
    scores: NDArray[Any],
    answers: NDArray[Any],
    truth: NDArray[Any],
    within: tuple[float, float] = (1 / 4, 4),
) -> float:
    """Return the divisor of held-out scores that gives the answers the best Brier score.

    `scores` is (rows, classes) and `truth` (rows, answers). `answers` says how each class divides
    among the answers: (classes, answers), or that for each row. Log loss would let a few surprises
    blunt them all.
    """

    def error(temperature: np.float32) -> float:
        chances = softmax(scores / temperature)
        given = chances @ answers if answers.ndim == 2 else (chances[:, None] @ answers)[:, 0]
        return float(np.square(given - truth).sum())

    return float(min((t for t in _OPTIONS if within[0] <= t <= within[1]), key=error))


def temperature_and_offsets(
    scores: NDArray[Any], labels: NDArray[np.int64], *, equal_priors: bool = False
) -> tuple[float, NDArray[np.float32]]:
    """Return the divisor of held-out scores (rows, classes), and what to add to each class after.

    They minimise log loss, for the rows' own mix of classes or as if each were as common. A prior
    leaves the scores nearly alone when rows are few, and a class with no row gets no offset.
    """
    from scipy.optimize import minimize  # slow to import, and scoring never needs it

    offsets = np.zeros(scores.shape[1], np.float32)
    seen, labels, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if len(seen) < 2:
        return 1.0, offsets
    scores = np.maximum(scores[:, seen] - scores.max(axis=1, keepdims=True), _FLOOR, dtype=float)
    truth = np.eye(len(seen))[labels]
    weights = counts.mean() / counts[labels] if equal_priors else np.ones(len(labels))

    def loss(found: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scaled = scores * np.exp(-found[0])
        chances = softmax(scaled + found[1:])
        error = (chances - truth) * weights[:, None]
        prior = _PRIOR_PRECISION * found
        value = -weights @ np.log((chances * truth).sum(axis=1) + 1e-300) + prior @ found / 2
        return value, np.r_[-(error * scaled).sum(), error.sum(axis=0)] + prior

    found = minimize(loss, np.zeros(len(seen) + 1), jac=True, method="L-BFGS-B").x
    offsets[seen] = found[1:]
    return float(np.exp(found[0])), offsets
