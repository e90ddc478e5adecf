import polars as pl
import pytest

from isogloss.compare import curves
from isogloss.compare.locate.metrics import confusion, metrics

# Twenty answers: the surer ten are right and 10 km off, and the rest wrong and 990 km off.
MARKED = pl.DataFrame({"author": map(str, range(20)), "right": [True, False] * 10}).with_columns(
    p_region=pl.when("right").then(0.9).otherwise(0.3),
    km=pl.when("right").then(10.0).otherwise(990),
    town=pl.col("right").cast(pl.UInt32),
    region=pl.when("right").then(pl.lit("US-TX")).otherwise(pl.lit("US-NY")),
    true_town=1,
    true_region=pl.lit("US-TX"),
    true_lon=-95.0,
    right_country=True,
    source=pl.lit("geotag"),
)


def test_each_metric_by_hand():
    assert dict(metrics(MARKED, 0).select("metric", "value").rows()) == pytest.approx(
        {
            "country_accuracy": 1,
            "region_accuracy": 0.5,
            "city_accuracy": 0.5,
            "within_161_km": 0.5,
            "mean_km": 500,
            "median_km": 500,
            "calibration_error": (0.1 + 0.3) / 2,
            "answered": 0.5,
            "accuracy_when_answered": 1,
            "accuracy_at_coverage_10": 1,
            "accuracy_at_coverage_25": 1,
            "accuracy_at_coverage_50": 1,
            "accuracy_at_coverage_75": 10 / 15,
        },
        abs=1e-4,
    )


def test_the_curves_by_hand():
    answers = MARKED.rename({"p_region": "confidence"})
    assert curves.coverage(answers).gather([9, 19]).rows() == [(0.5, 0.9, 1), (1, 0.3, 0.5)]
    assert confusion(MARKED).rows() == [("US-TX", "US-NY", 10), ("US-TX", "US-TX", 10)]
    bins = curves.calibration(pl.concat([answers] * 3))
    assert bins["confidence"].to_list() == pytest.approx([0.3, 0.9])
    assert bins["accuracy"].to_list() == [0, 1]
