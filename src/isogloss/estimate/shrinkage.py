"""Adaptive shrinkage (Stephens 2017): the cells together say how large true effects tend to be."""

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.softmax import softmax

Floats = NDArray[np.float64]

# The prior is a mixture of centred normals with these variances, so that many quiet cells do not
# flatten a few loud ones.
_SIZES = np.array([0.01, 0.04, 0.08, 0.15, 0.3, 0.6, 1.2]) ** 2
_IMAGINED_CELLS = np.array([1, 1, 1, 1, 0.5, 0.25, 0.1])
_FITTED_CELLS = 5_000


def shrink(
    seen: Floats, slope: Floats, noise: Floats, telling: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """Return each effect's posterior mean and variance, where seen = slope * effect + an error of
    variance `noise`. The `telling` cells set the prior, and the others are given that prior."""
    seen, slope, noise = seen[telling], slope[telling], noise[telling] + 1e-12
    some = slice(None, None, len(seen) // _FITTED_CELLS + 1)
    likelihoods = softmax(_log_likelihoods(seen[some], slope[some], noise[some]))
    weights = _IMAGINED_CELLS / _IMAGINED_CELLS.sum()
    for _ in range(100):
        weights = weights * ((1 / (likelihoods @ weights)) @ likelihoods) + _IMAGINED_CELLS
        weights /= weights.sum()

    beliefs = softmax(_log_likelihoods(seen, slope, noise) + np.log(weights))
    gains = _SIZES / (np.outer(slope**2, _SIZES) + noise[:, None])
    gain, squared = (beliefs * gains).sum(axis=1), (beliefs * gains**2).sum(axis=1)
    means, variances = np.zeros(telling.shape), np.full(telling.shape, weights @ _SIZES)
    means[telling] = gain * slope * seen
    variances[telling] = gain * noise + (squared - gain**2) * (slope * seen) ** 2
    return means, variances


def _log_likelihoods(seen: Floats, slope: Floats, noise: Floats) -> Floats:
    spread = np.outer(slope**2, _SIZES) + noise[:, None]
    return np.asarray(-(seen[:, None] ** 2 / spread + np.log(spread)) / 2)
