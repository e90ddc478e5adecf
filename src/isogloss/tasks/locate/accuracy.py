"""How well the locator does on labelled authors whose labels it was not shown."""

from typing import Any

import numpy as np
import polars as pl

from isogloss.places.distance import distance_km
from isogloss.stats.metrics import calibration_error, wilson_interval

NEAR_KM = 161
DEFAULT_CONFIDENCE = 0.8
MIN_CHECKED = 10


def compare(answers: pl.DataFrame, homes: pl.DataFrame) -> pl.DataFrame:
    """Join answers to true homes, adding `right`, `right_country` and the error in `km`."""
    truth = homes.select(
        "row", "source", "point_lat", "point_lon", true_region="region", true_country="country"
    )
    both = answers.join(truth, on="row", maintain_order="left")
    km = distance_km(*both.select("lat", "lon", "point_lat", "point_lon"))
    return both.with_columns(
        right=pl.col("region") == pl.col("true_region"),
        right_country=pl.col("country") == pl.col("true_country"),
        km=pl.Series(km).fill_nan(None),
    )


def summarise(checked: pl.DataFrame) -> dict[str, Any]:
    right, confidence = checked["right"].to_numpy(), checked["p_region"].to_numpy()
    km, answered = checked["km"].drop_nulls().to_numpy(), confidence >= DEFAULT_CONFIDENCE
    low, high = wilson_interval(right.mean(), len(right))
    figures = {
        "region_accuracy": right.mean(),
        "region_accuracy_low": low,
        "region_accuracy_high": high,
        "commonest_region_share": checked["true_region"].unique_counts().to_numpy().max()
        / len(right),
        "country_accuracy": checked["right_country"].to_numpy().mean(),
        "answered": answered.mean(),
        "accuracy_when_answered": right[answered].mean() if answered.any() else None,
        "calibration_error": calibration_error(confidence, right),
        "within_161_km": (km < NEAR_KM).mean() if len(km) >= MIN_CHECKED else None,
        "median_km": np.median(km) if len(km) >= MIN_CHECKED else None,
    }
    rounded = {
        name: None if value is None else round(float(value), 4) for name, value in figures.items()
    }
    return {"authors": len(right), **rounded}


def held_out_accuracy(checked: pl.DataFrame) -> dict[str, Any]:
    """Return figures for `all` checked authors and for each source of labels, and calibration."""
    groups = {"all": checked} | {
        str(source): group
        for (source,), group in checked.sort("source").group_by("source", maintain_order=True)
    }
    bins = (
        checked.group_by((pl.col("p_region") * 10).floor().clip(0, 9).alias("bin"))
        .agg(
            authors=pl.len(),
            confidence=pl.mean("p_region").cast(pl.Float64).round(3),
            accuracy=pl.mean("right").round(3),
        )
        .filter(pl.col("authors") >= MIN_CHECKED)
        .sort("bin")
    )
    return {
        "by_source": {
            name: summarise(group) for name, group in groups.items() if group.height >= MIN_CHECKED
        },
        "calibration": bins.drop("bin").to_dicts(),
    }
