"""Ridge regression with many outputs on sparse rows, by dual coordinate descent."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.compiled import kernel
from isogloss.stats.sparse import parts
from isogloss.tasks.locate.cells import Floats


def ridge(rows: csr_array, targets: Floats, penalties: Floats, passes: int = 2) -> Floats:
    """Return weights, shape (features, outputs). A row with a higher penalty counts for less.

    With rows of unit length two passes come close to the exact solution, at a fraction of the
    cost of conjugate gradients.
    """
    order = np.random.default_rng(0).permutation(len(targets))
    return _descend(  # type: ignore[no-any-return]
        *parts(rows), rows.shape[1], targets, penalties, np.tile(order, passes)
    )


@kernel(fastmath=True)
def _descend(
    offsets: Any, columns: Any, values: Any, width: int, targets: Any, penalties: Any, order: Any
) -> Any:
    outputs = targets.shape[1]
    weights = np.zeros((width, outputs), np.float32)
    duals, step = np.zeros_like(targets), np.empty(outputs, np.float32)
    for row in order:
        for i in range(outputs):
            step[i] = targets[row, i] - penalties[row] * duals[row, i]
        for entry in range(offsets[row], offsets[row + 1]):
            source, value = weights[columns[entry]], values[entry]
            for i in range(outputs):
                step[i] -= value * source[i]
        for i in range(outputs):
            step[i] /= 1 + penalties[row]
            duals[row, i] += step[i]
        for entry in range(offsets[row], offsets[row + 1]):
            source, value = weights[columns[entry]], values[entry]
            for i in range(outputs):
                source[i] += value * step[i]
    return weights
