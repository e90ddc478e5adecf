"""Lagged correlations of two series, with intervals that allow for their memory.

Any two series that both rise correlate, so it is their changes that are compared, and by rank, so
that one shared spike is not taken for many agreements.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.metrics import Z_90

Series = NDArray[np.float64]  # a value for each period, NaN where there is none

MIN_PAIRS = 6
_LEAST_REDUNDANCY = 1.3  # even the changes of mere noise have a memory
_RANK_VARIANCE = 1.06  # of Fisher's z for ranks (Fieller, Hartley and Pearson 1957)


def changes(values: Series, step: int) -> Series:
    """The change over `step` periods, in proportion where the values are all positive."""
    scaled = np.log(values) if not (values <= 0).any() else values
    return np.concatenate([np.full(step, np.nan), scaled[step:] - scaled[:-step]])


def correlations(
    posts: Series, outside: Series, reach: int
) -> Iterator[tuple[int, int, float, float, float, float]]:
    """Yield the lag, the pairs, the correlation, its 90% interval and p, from two sets of changes.

    `outside` is the longer by `reach` at each end. At a positive lag, it follows `posts`.
    """
    from scipy.special import ndtr

    for lag in range(-reach, reach + 1):
        later = outside[reach + lag :][: len(posts)]
        both = np.isfinite(posts) & np.isfinite(later)
        if (pairs := int(both.sum())) < MIN_PAIRS:
            continue
        x, y = _unit_ranks(posts, both), _unit_ranks(later, both)
        if not (x.any() and y.any()):
            continue
        correlation = float(np.clip(x @ y, -1, 1))
        error = np.sqrt(_RANK_VARIANCE / max(pairs / _redundancy(x, y, pairs) - 3, 0.1))
        # A perfect order arises by chance in few pairs, so it gets the width of one swap less.
        limit = 1 - 12 / (pairs**3 - pairs)
        z = np.arctanh(np.clip(correlation, -limit, limit))
        low, high = np.tanh([z - Z_90 * error, z + Z_90 * error])
        ends = min(low, correlation), max(high, correlation)
        yield lag, pairs, correlation, *ends, 2 * ndtr(-abs(z) / error)


def _redundancy(x: Series, y: Series, pairs: int) -> float:
    """How many pairs are worth one independent pair, where both series remember their past."""
    bartlett = 1 + 2 * sum(
        (x[:-gap] @ x[gap:]) * (y[:-gap] @ y[gap:]) * pairs / (pairs - gap)
        for gap in range(1, pairs // 3 + 1)
    )
    # Few periods understate a long memory, so it is also judged as an autoregression's, with
    # Kendall's correction.
    seen = np.array([x[:-1] @ x[1:], y[:-1] @ y[1:]])
    memory = np.clip(seen + (1 + 4 * seen) / pairs, -0.5, 0.99).prod()
    return float(max(bartlett, (1 + memory) / (1 - memory), _LEAST_REDUNDANCY))


def _unit_ranks(values: Series, kept: NDArray[np.bool_]) -> Series:
    """Centred ranks of length 1, in their places, and 0 elsewhere. Ties share their mean rank."""
    _, which, counts = np.unique(values[kept].round(12), return_inverse=True, return_counts=True)
    ranks = np.zeros(len(values))
    ranks[kept] = (counts.cumsum() - counts / 2)[which] - kept.sum() / 2
    return ranks / max(float(np.linalg.norm(ranks)), 1e-12)
