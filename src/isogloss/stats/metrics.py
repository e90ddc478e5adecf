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


def calibration_error(
    confidence: NDArray[Any],
    right: NDArray[np.bool_],
    bins: int = 10,
    weights: NDArray[Any] | None = None,
) -> float:
    """Expected calibration error, over bins of equal width."""
    which = np.minimum(confidence * bins, bins - 1).astype(int)
    weights = np.ones(len(right)) if weights is None else weights
    return float(np.abs(np.bincount(which, (confidence - right) * weights)).sum() / weights.sum())


def class_figures(counts: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Return each class's precision, recall and F1, from counts of shape (true, answered).

    A figure with nothing to divide by is 0.
    """
    right, true, answered = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    precision, recall, f1 = right / np.maximum([answered, true, (answered + true) / 2], 1e-12)
    return precision, recall, f1


def cohen_kappa(counts: NDArray[Any]) -> float:
    """Agreement beyond chance, from counts of shape (true, answered) with several true classes."""
    shares = counts / counts.sum()
    chance = shares.sum(axis=0) @ shares.sum(axis=1)
    return float((shares.trace() - chance) / (1 - chance))


def area_under_curve(
    ranks: NDArray[np.int64], is_class: NDArray[np.bool_], weights: NDArray[Any]
) -> float:
    """The chance that a row of the class outranks a row outside it. Ties share a rank."""
    inside, outside = (np.bincount(ranks, weights * side) for side in (is_class, ~is_class))
    return float(inside @ (outside.cumsum() - outside / 2) / inside.sum() / outside.sum())


def false_discovery_rates(p: NDArray[Any]) -> NDArray[np.float64]:
    """Benjamini and Hochberg's q for each of a flat array of p-values."""
    order = np.argsort(-p)
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
