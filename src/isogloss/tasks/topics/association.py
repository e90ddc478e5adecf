"""Which words go together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compiled import kernel
from isogloss.stats.sparse import parts

_DOUBT = 3.0  # posts; a pair seen in this many keeps half its score


def association(
    presence: csr_array, weights: NDArray[np.float32], words: NDArray[Any] | None = None
) -> NDArray[np.float32]:
    """Positive NPMI of each of `words` (or of all) with every word, shrunk where it rests on few
    posts. `presence` has shape (posts, all words), and the result (words, all words)."""
    count = presence.shape[1]
    words = np.arange(count) if words is None else words
    position = np.full(count, -1)
    position[words] = np.arange(len(words))
    offsets, columns, _ = parts(presence)
    weights = np.array(weights, np.float32)
    pairs = _count_pairs(offsets, columns, weights, position, len(words))
    alone = np.asarray(presence.T @ weights, np.float64)
    _to_npmi(pairs, alone[words], alone, weights.sum(dtype=np.float64) + 1)
    pairs[np.arange(len(words)), words] = 0
    return pairs  # type: ignore[no-any-return]


@kernel
def _count_pairs(offsets: Any, columns: Any, weights: Any, position: Any, size: int) -> Any:
    pairs = np.zeros((size, len(position)), np.float32)
    for post in range(len(weights)):
        used = columns[offsets[post] : offsets[post + 1]]
        for first in used:
            if position[first] >= 0:
                for second in used:
                    pairs[position[first], second] += weights[post]
    return pairs


@kernel
def _to_npmi(pairs: Any, firsts: Any, seconds: Any, total: float) -> None:
    for row in range(pairs.shape[0]):
        for column in range(pairs.shape[1]):
            seen = pairs[row, column]
            if seen > 0:
                lift = max(seen * total / (firsts[row] * seconds[column]), 1.0)
                pairs[row, column] = np.log(lift) / np.log(total / seen) * seen / (seen + _DOUBT)
