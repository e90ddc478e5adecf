import polars as pl
import pytest
from labelled_posts import labelled

import isogloss
from isogloss.compare.evaluation import Evaluation

METRICS = pl.DataFrame({"method": ["linear"], "metric": ["accuracy"], "value": [0.5]})


def test_saving_removes_an_earlier_runs_figures_and_nothing_else(tmp_path):
    for name in ("metrics.csv", "tsne.csv", "tsne.svg", "depth.csv", "notes.svg"):
        (tmp_path / name).write_text("earlier")
    Evaluation(METRICS, {}).save(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"metrics.csv", "depth.csv", "notes.svg"}


def test_saving_spares_the_input(tmp_path):
    labelled().write_csv(tmp_path / "coverage.csv")
    scores = isogloss.evaluate("sentiment", tmp_path / "coverage.csv", method="bundled")
    with pytest.raises(isogloss.IsoglossError, match="also an input"):
        scores.save(tmp_path)
