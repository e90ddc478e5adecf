"""Which words, or handles, are used in few places."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.compiled import uncounted_sums
from isogloss.stats.sparse import add_rows, parts, without_small
from isogloss.tasks.locate.signals.background import Background

_LEAST_VOTE = 0.004
_WIDE = 8  # if a feature is used in one cell of so many, whole rows are quicker than its own cells


def local_votes(counts: csr_array, background: Background, *, lone: float) -> csr_array:
    """Turn authors by feature and cell into each feature's votes, shape (features, cells).

    A user's cell gets a vote as far as the feature's other users are nearer to it than chance
    would put them. `lone` is the vote of a feature that has a single user.
    """
    close = background.cells.closeness
    votes, scratch = np.empty(counts.nnz, np.float32), np.empty(len(close), np.float32)
    _votes(*parts(counts), close, close @ background.prior, lone, votes, scratch)
    entries = votes, counts.indices, counts.indptr
    return without_small(csr_array(entries, counts.shape), _LEAST_VOTE)


@uncounted_sums
def _votes(
    offsets: Any, cells: Any, counts: Any, close: Any, chance: Any, lone: float, out: Any, near: Any
) -> None:
    for feature in range(len(offsets) - 1):
        first, stop = offsets[feature], offsets[feature + 1]
        used, own, votes = cells[first:stop], counts[first:stop], out[first:stop]
        if len(used) * _WIDE > len(near):
            for cell in range(len(near)):
                near[cell] = 0
            add_rows(near, close, used, own)
        else:
            for cell in used:
                neighbours = np.float32(0)
                for other in range(len(used)):
                    neighbours += own[other] * close[cell, used[other]]
                near[cell] = neighbours
        users = 0.0
        for entry in range(len(own)):
            users += own[entry]
        others = max(users - 1, 0)
        for entry in range(len(own)):
            cell = used[entry]
            expected = others * chance[cell]
            # One standard deviation is taken off, as among so many features some lean by luck.
            excess = near[cell] - 1 - expected - np.sqrt(expected * (1 - min(chance[cell], 1)))
            strength = (max(excess, 0) + 2 * lone) / (others - expected + 2)
            votes[entry] = strength * own[entry] / max(users, 1)
