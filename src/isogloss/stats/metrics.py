"""How good predictions are, and how sure we can be of that."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z_90 = 1.6448536  # every interval in the product is a 90% interval


def wilson_interval(rate: ArrayLike, size: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the low and high ends for a rate seen in `size` independent trials."""
    rate, pull = np.clip(rate, 0, 1), Z_90**2 / np.maximum(size, 1e-9)
    centre = (rate + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - reach, 0, rate), np.clip(centre + reach, rate, 1)


def macro_recall(truth: NDArray[Any], answers: NDArray[Any]) -> float:
    return float(np.mean([(answers[truth == name] == name).mean() for name in np.unique(truth)]))


def calibration_error(confidence: NDArray[Any], right: NDArray[np.bool_], bins: int = 10) -> float:
    """Expected calibration error, over bins of equal width."""
    which = np.minimum(confidence * bins, bins - 1).astype(int)
    return float(np.abs(np.bincount(which, confidence - right)).sum() / len(right))
