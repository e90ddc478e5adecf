"""Ridge regression with many outputs on sparse rows, by dual coordinate descent."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.compiled import uncounted_sums
from isogloss.stats.sparse import add_rows, parts
from isogloss.tasks.locate.cells import Floats


def ridge(rows: csr_array, targets: Floats, penalties: Floats, passes: int) -> Floats:
    """Return weights, shape (features, outputs). A row with a higher penalty counts for less.

    With rows of unit length two passes come close to the exact solution, at a fraction of the
    cost of conjugate gradients.
    """
    order = np.random.default_rng(0).permutation(len(targets))
    weights, duals = np.zeros((rows.shape[1], targets.shape[1]), np.float32), np.zeros_like(targets)
    step = np.empty(targets.shape[1], np.float32)
    _descend(*parts(rows), targets, penalties, np.tile(order, passes), weights, duals, step)
    return weights


@uncounted_sums
def _descend(
    offsets: Any,
    columns: Any,
    values: Any,
    targets: Any,
    penalties: Any,
    order: Any,
    weights: Any,
    duals: Any,
    step: Any,
) -> None:
    for row in order:
        first, stop, penalty = offsets[row], offsets[row + 1], penalties[row]
        for i in range(len(step)):
            step[i] = penalty * duals[row, i] - targets[row, i]
        add_rows(step, weights, columns[first:stop], values[first:stop])
        for i in range(len(step)):
            step[i] /= np.float32(-1) - penalty
            duals[row, i] += step[i]
        for entry in range(first, stop):
            source, value = weights[columns[entry]], values[entry]
            for i in range(len(step)):
                source[i] += value * step[i]
