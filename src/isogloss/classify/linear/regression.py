"""Logistic regression by stochastic dual coordinate ascent (Shalev-Shwartz and Zhang 2013)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.classify.classifier import Floats
from isogloss.classify.linear.bags import Bags, columns_of
from isogloss.compiled import kernel

_MAX_PASSES = 30
_REPEATS = np.float32(1.25)  # a column may be listed twice in a text, and then counts four times
_SETTLED = 0.02  # the mean gap between a row's error and its dual variable


def regress(
    bags: Bags,
    dense: Floats,
    rows: NDArray[np.int64],
    targets: Floats,
    freedom: Floats,
    penalty: float,
    seed: int,
) -> tuple[Floats, Floats]:
    """Return weights of shape (columns, classes) and (dense features, classes).

    A row of `targets` holds the chance of each class times the row's weight. The L2 penalty on a
    column is `penalty` over its `freedom`.
    """
    sparse_weights = np.zeros((targets.shape[1], bags.width), np.float32)
    dense_weights = np.zeros((targets.shape[1], dense.shape[1]), np.float32)
    duals, random = np.zeros_like(targets), np.random.default_rng(seed)
    steps = np.asarray(freedom / penalty, np.float32), np.float32(1 / penalty)
    for _ in range(_MAX_PASSES):
        order = random.permutation(rows)
        gap = _ascend(bags, dense, order, targets, *steps, duals, sparse_weights, dense_weights)
        if gap < _SETTLED * targets[rows].sum():
            break
    return sparse_weights.T, dense_weights.T


@kernel(fastmath=True)
def _ascend(
    bags: Bags,
    dense: Any,
    order: Any,
    targets: Any,
    steps: Any,
    dense_step: Any,
    duals: Any,
    sparse_weights: Any,
    dense_weights: Any,
) -> float:
    found = np.empty(bags.sizes.max(), np.uint32)
    odds, gap = np.empty(targets.shape[1], np.float32), 0.0
    for row in order:
        columns = columns_of(bags.words, bags.parts, bags.links, row, found)
        value, reach, weight = bags.values[row], np.float32(0), targets[row].sum()
        for column in columns:
            reach += steps[column]
        reach *= _REPEATS * value * value
        for extra in dense[row]:
            reach += dense_step * extra * extra
        for label in range(len(odds)):
            total = np.float32(0)
            for column in columns:
                total += sparse_weights[label, column]
            odds[label] = total * value
            for i, extra in enumerate(dense[row]):
                odds[label] += dense_weights[label, i] * extra
        best = odds.max()
        for label in range(len(odds)):
            odds[label] = np.exp(odds[label] - best)
        scale = weight / odds.sum()
        for label in range(len(odds)):
            miss = targets[row, label] - odds[label] * scale - duals[row, label]
            gap += abs(miss)
            # The loss curves by at most a half, so this step is safe.
            move = np.float32(miss / (1 + weight * reach / 2))
            duals[row, label] += move
            for column in columns:
                sparse_weights[label, column] += move * value * steps[column]
            for i, extra in enumerate(dense[row]):
                dense_weights[label, i] += move * extra * dense_step
    return gap
