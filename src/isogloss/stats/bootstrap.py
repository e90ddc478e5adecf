"""Intervals for any figures, by resampling whole authors."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

RESAMPLES = 400
_ENDS = (0.05, 0.95)

Figures = Mapping[str, float | None]


def bootstrap(
    measure: Callable[[NDArray[np.int64]], Figures], authors: NDArray[Any], seed: int
) -> pl.DataFrame:
    """Return `metric`, `value`, and the `low` and `high` ends of a 90% interval.

    `measure` takes row numbers, and gives None for a figure that those rows do not define.
    `authors` has shape (rows,). One author's rows are not independent, so they are drawn together.
    """
    names, author = np.unique(authors, return_inverse=True)
    rows, random = np.arange(len(authors)), np.random.default_rng(seed)
    values = {name: value for name, value in measure(rows).items() if value is not None}
    resampled = np.empty((RESAMPLES + 1, len(values)))
    resampled[-1] = list(values.values())
    for sample in resampled[:-1]:
        times = np.bincount(random.integers(len(names), size=len(names)), minlength=len(names))
        figures = measure(np.repeat(rows, times[author]))
        sample[:] = np.array([figures.get(name) for name in values], float)
    value, (low, high) = resampled[-1], np.nanquantile(resampled, _ENDS, axis=0)
    # Resampling inflates some figures, such as calibration error, past the one that was measured.
    ends = {"low": np.minimum(low, value), "high": np.maximum(high, value)}
    table = pl.DataFrame({"metric": list(values), "value": value, **ends})
    return table.with_columns(pl.col(pl.Float64).round(4))
