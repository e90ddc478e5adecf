"""The tables behind the calibration, coverage and confusion figures, for one method."""

import numpy as np
import polars as pl

from isogloss.stats.metrics import wilson_interval

_BINS = 10
_MIN_IN_BIN = 25
_STEPS = 20


def calibration(marked: pl.DataFrame) -> pl.DataFrame:
    """Return how often the region is right in equal groups, from least sure to surest."""
    count = int(np.clip(marked.height // _MIN_IN_BIN, 1, _BINS))
    bins = (
        marked.group_by(bin=(pl.col("p_region").rank("min") - 1) * count // pl.len())
        .agg(
            answers=pl.len(),
            authors=pl.n_unique("author"),
            confidence=pl.col("p_region").cast(pl.Float64).mean(),
            accuracy=pl.mean("right"),
        )
        .sort("bin")
        .drop("bin")
    )
    low, high = wilson_interval(bins["accuracy"].to_numpy(), bins["authors"].to_numpy())
    return bins.with_columns(low=low, high=high)


def coverage(marked: pl.DataFrame) -> pl.DataFrame:
    """Return how often the region is right among the surest 5%, 10%, and so on."""
    count = pl.int_range(1, pl.len() + 1)
    curve = marked.sort("p_region", descending=True, maintain_order=True).select(
        coverage=count / pl.len(),
        min_confidence=pl.col("p_region").cast(pl.Float64),
        accuracy=pl.col("right").cum_sum() / count,
    )
    return curve[np.unique(-(-np.arange(1, _STEPS + 1) * marked.height // _STEPS)) - 1]


def confusion(marked: pl.DataFrame) -> pl.DataFrame:
    """Count the answers for each true region. East comes first, so neighbours sit together."""
    east = marked.group_by("true_region").agg(east=pl.median("true_lon"))
    return (
        marked.group_by("true_region", answered_region="region")
        .len("answers")
        .join(east, on="true_region")
        .sort(-pl.col("east"), "true_region", "answered_region")
        .drop("east")
    )
