"""The words of each row that speak most for a class."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.tasks.locate.cells import Floats

_WORDS = 3


def telling_words(
    text: csr_array, classes: NDArray[np.int64], lifts: Floats, columns: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Return the `columns` of each row's best words, shape (rows, few), padded with -1.

    `text` is (rows, words), `classes` (rows,) and `lifts` (words, classes).
    """
    rows = np.repeat(np.arange(len(classes)), np.diff(text.indptr))
    worth = text.data * lifts[text.indices, classes[rows]]
    order = np.lexsort([-worth, rows])
    rank = np.arange(text.nnz) - text.indptr[rows]
    kept = (rank < _WORDS) & (worth[order] > 0)
    best = np.full((len(classes), _WORDS), -1, np.int32)
    best[rows[kept], rank[kept]] = columns[text.indices[order[kept]]]
    return best
