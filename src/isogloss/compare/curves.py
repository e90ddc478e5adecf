"""The tables behind the calibration and coverage figures, for one method.

Both take a row for each answer, with its `author`, its `confidence` and whether it is `right`.
"""

import numpy as np
import polars as pl

from isogloss.stats.metrics import wilson_interval

_BINS = 10
_MIN_IN_BIN = 25
_STEPS = 20


def calibration(answers: pl.DataFrame) -> pl.DataFrame:
    """Return how often the answer is right in equal groups, from least sure to surest."""
    count = int(np.clip(answers.height // _MIN_IN_BIN, 1, _BINS))
    bins = (
        answers.group_by(bin=(pl.col("confidence").rank("min") - 1) * count // pl.len())
        .agg(
            answers=pl.len(),
            authors=pl.n_unique("author"),
            confidence=pl.col("confidence").cast(pl.Float64).mean(),
            accuracy=pl.mean("right"),
        )
        .sort("bin")
        .drop("bin")
    )
    low, high = wilson_interval(bins["accuracy"].to_numpy(), bins["authors"].to_numpy())
    return bins.with_columns(low=low, high=high)


def coverage(answers: pl.DataFrame) -> pl.DataFrame:
    """Return how often the answer is right among the surest 5%, 10%, and so on."""
    count = pl.int_range(1, pl.len() + 1)
    curve = answers.sort("confidence", descending=True, maintain_order=True).select(
        coverage=count / pl.len(),
        min_confidence=pl.col("confidence").cast(pl.Float64),
        accuracy=pl.col("right").cum_sum() / count,
    )
    return curve[np.unique(-(-np.arange(1, _STEPS + 1) * answers.height // _STEPS)) - 1]
