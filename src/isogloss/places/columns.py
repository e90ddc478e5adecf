"""Tables as dictionaries of arrays, for steps that mostly follow row numbers between tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Columns = dict[str, Array]


def select(table: Columns, rows: Array) -> Columns:
    return {name: values[rows] for name, values in table.items()}


def ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Return the members of all the ranges, after the number of the range that each is from."""
    counts = stops - starts
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + np.repeat(stops - np.cumsum(counts), counts)


def group_max(groups: Array, values: Array, size: int) -> Array:
    """Return each group's largest value, or 0, shape (size,)."""
    most = np.zeros(size, dtype=np.float32)
    np.maximum.at(most, groups, values.astype(np.float32, copy=False))
    return most
