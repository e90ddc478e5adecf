"""Temperature scaling (Guo et al. 2017): one number that makes a softmax as sure as it is right."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.softmax import softmax

_OPTIONS = np.geomspace(0.5, 4, 40, dtype=np.float32)


def best_temperature(scores: NDArray[Any], targets: NDArray[Any]) -> float:
    """Return the divisor of held-out scores that makes their targets likeliest.

    Both are (rows, classes). A row of `targets` may divide among several classes.
    """
    fits = [np.log((softmax(scores / t) * targets).sum(axis=1) + 1e-6).sum() for t in _OPTIONS]
    return float(_OPTIONS[np.argmax(fits)])
