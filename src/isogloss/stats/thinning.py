"""Dense rows of probabilities made sparse, without bias."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compiled import uncounted_sums
from isogloss.stats.sparse import filled, room_for

_GRAIN = np.float32(0.01)


def thinned(chances: NDArray[np.float32], draws: NDArray[np.float64]) -> csr_array:
    """Small probabilities are rounded up or down by systematic sampling, so each row keeps its sum
    and each cell its expected value."""
    room = room_for(len(chances), len(chances) * (int(1 / _GRAIN) + 2))
    _thin(np.ascontiguousarray(chances, np.float32), np.array(draws), *room)
    return filled(room, chances.shape[1])


@uncounted_sums
def _thin(chances: Any, draws: Any, ends: Any, columns: Any, values: Any) -> None:
    count = 0
    for row in range(len(chances)):
        own, small = chances[row], 0.0
        for column in range(len(own)):
            small += own[column] * (own[column] < _GRAIN)
        step = small / np.ceil(small / _GRAIN) if small > 0 else 1.0
        left = (1 - draws[row]) * step  # until the next small one is rounded up
        for column in range(len(own)):
            value = own[column]
            if value < _GRAIN:
                left -= value
                if left > 0:
                    continue
                whole = (np.floor(-left / step) + 1) * step
                value, left = np.float32(whole), left + whole
            values[count], columns[count] = value, column
            count += count < len(values) - 1  # only rows that are no probabilities could fill it
        ends[row + 1] = count
