"""Temperature scaling: one number that makes a softmax as sure as it is right."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.softmax import softmax

_OPTIONS = np.geomspace(1 / 4, 4, 49, dtype=np.float32)


def brier_temperature(scores: NDArray[Any], answers: NDArray[Any], truth: NDArray[Any]) -> float:
    """Return the divisor of held-out scores that gives the answers the best Brier score.

    `scores` is (rows, classes), `answers` (classes, answers) says how each class divides among
    the answers, and `truth` is (rows, answers). Log loss would let a few surprises blunt them all.
    """
    errors = [np.square(softmax(scores / t) @ answers - truth).sum() for t in _OPTIONS]
    return float(_OPTIONS[np.argmin(errors)])
