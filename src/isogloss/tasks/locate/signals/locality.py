"""Which words, or handles, are used in few places."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.compiled import kernel
from isogloss.stats.sparse import parts, with_values, without_small
from isogloss.tasks.locate.signals.clues import Background

_LEAST_VOTE = 0.004


def local_votes(counts: csr_array, background: Background, *, lone: float) -> csr_array:
    """Turn authors by feature and cell into each feature's votes, shape (features, cells).

    A user's cell gets a vote as far as the feature's other users are nearer to it than chance
    would put them. `lone` is the vote of a feature that has a single user.
    """
    close = background.cells.closeness
    votes = _votes(*parts(counts), close, close @ background.prior, lone)
    return without_small(with_values(counts, votes), _LEAST_VOTE)


@kernel(fastmath=True)
def _votes(offsets: Any, cells: Any, counts: Any, close: Any, chance: Any, lone: float) -> Any:
    votes = np.zeros(len(counts), np.float32)
    for feature in range(len(offsets) - 1):
        first, stop = offsets[feature], offsets[feature + 1]
        users = 0.0
        for entry in range(first, stop):
            users += counts[entry]
        others = max(users - 1, 0)
        for entry in range(first, stop):
            cell, neighbours = cells[entry], np.float32(0)
            for other in range(first, stop):
                neighbours += counts[other] * close[cell, cells[other]]
            expected = others * chance[cell]
            # One standard deviation is taken off, as among so many features some lean by luck.
            excess = neighbours - 1 - expected - np.sqrt(expected * (1 - min(chance[cell], 1)))
            strength = (max(excess, 0) + 2 * lone) / (others - expected + 2)
            votes[entry] = strength * counts[entry] / max(users, 1)
    return votes
