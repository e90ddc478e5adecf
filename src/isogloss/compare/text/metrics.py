"""The figures of metrics.csv, for a classifier."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compare.text.marking import Marked
from isogloss.stats.bootstrap import Figures, bootstrap
from isogloss.stats.metrics import (
    area_under_curve,
    calibration_error,
    class_figures,
    cohen_kappa,
    wilson_interval,
)

_BY_CLASS = ("precision", "recall", "f1")


def metrics(marked: Marked, seed: int) -> pl.DataFrame:
    """Return `metric`, `value`, `low` and `high`."""
    measure = _Measure(marked)
    table = bootstrap(measure, marked.rows["author"].rank("dense").to_numpy(), seed)
    table = _widened(table, marked)
    total = marked.rows.height + marked.unanswered
    share = marked.rows.height / total
    answered = ("answered", share, *map(float, wilson_interval(share, total)))
    extra = [*([] if marked.strata else [answered]), ("posts", *[marked.rows.height] * 3)]
    return pl.concat([table, pl.DataFrame(extra, table.schema, orient="row")])


class _Measure:
    """All figures for any resample of the rows."""

    def __init__(self, marked: Marked) -> None:
        rows, chances = marked.rows, marked.chances
        self.names = list(dict.fromkeys([*marked.classes, *rows["answer"].unique().sort()]))
        self.truth, self.answers = (
            rows[name].cast(pl.Enum(self.names)).to_physical().to_numpy().astype(np.int64)
            for name in ("label", "answer")
        )
        self.confidence = None if rows["confidence"].has_nulls() else rows["confidence"].to_numpy()
        self.strata = marked.strata and np.array([marked.strata.get(n, 0) for n in self.names])
        self.ranks = {
            number: chances[name].rank("dense").to_numpy().astype(np.int64)
            for number, name in enumerate(self.names)
            if chances is not None and name in chances.columns
        }

    def __call__(self, rows: NDArray[np.int64]) -> Figures:
        size = len(self.names)
        weights = np.bincount(rows, minlength=len(self.truth)).astype(float)
        if isinstance(self.strata, np.ndarray):
            drawn = np.bincount(self.answers, weights, size)
            weights *= (self.strata / np.maximum(drawn, 1))[self.answers]
        counts = np.bincount(self.truth * size + self.answers, weights, size**2).reshape(size, size)
        true = np.flatnonzero(counts.sum(axis=1)).tolist()
        by_class = dict(zip(_BY_CLASS, class_figures(counts), strict=True))
        figures: dict[str, float | None] = {"accuracy": counts.trace() / counts.sum()}
        figures |= {name: values[true].mean() for name, values in by_class.items()}
        if len(true) > 1:
            figures["kappa"] = cohen_kappa(counts)
            if self.ranks:
                figures["auc"] = float(np.mean([self._area(number, weights) for number in true]))
        if self.confidence is not None:
            right = self.truth == self.answers
            figures["calibration_error"] = calibration_error(
                self.confidence, right, weights=weights
            )
        for number, name in enumerate(self.names):
            if counts[:, number].any():
                figures[f"precision_{name}"] = by_class["precision"][number]
            if number in true:
                figures |= {f"{kind}_{name}": by_class[kind][number] for kind in ("recall", "f1")}
        return figures

    def _area(self, number: int, weights: NDArray[np.float64]) -> float:
        if number not in self.ranks:
            return 0.5  # it gives every post the same chance of a class that it does not know
        return area_under_curve(self.ranks[number], self.truth == number, weights)


def _widened(table: pl.DataFrame, marked: Marked) -> pl.DataFrame:
    """If every answer is right, so is every resample's. Wilson's interval still has a width."""
    sizes = {
        f"{metric}_{name}": count
        for metric, column in (("precision", "answer"), ("recall", "label"), ("f1", "label"))
        for name, count in marked.rows.group_by(column).agg(pl.n_unique("author")).iter_rows()
    }
    size = table["metric"].replace_strict(sizes, default=marked.rows["author"].n_unique())
    low, high = wilson_interval(table["value"].to_numpy(), size.to_numpy())
    flawless = (pl.col("low") == 1) & (pl.col("metric") != "calibration_error")
    hopeless = (pl.col("high") == 0) & pl.col("metric").str.contains("^(accuracy|recall)")
    return table.with_columns(
        low=pl.when(flawless).then(pl.Series(low)).otherwise("low"),
        high=pl.when(hopeless).then(pl.Series(high)).otherwise("high"),
    )
