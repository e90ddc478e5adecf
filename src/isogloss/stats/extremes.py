"""The smaller and larger of two floats, in the form that loops can do many at once.

numba's `min` and `max` look for NaN, which keeps a loop to one value at a time.
"""

from typing import Any

from isogloss.compiled import kernel


@kernel(fastmath=True, inline="always")
def smaller(one: Any, other: Any) -> Any:
    return one if one < other else other


@kernel(fastmath=True, inline="always")
def larger(one: Any, other: Any) -> Any:
    return one if one > other else other
