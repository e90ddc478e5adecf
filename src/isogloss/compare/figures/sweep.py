"""Accuracy and F1 at each value of the settings that were swept."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import groups, literal, panels

_SHOWN = {"accuracy": "accuracy", "f1": "macro F1"}


def draw(table: pl.DataFrame) -> Figure:
    names = table["method"].unique(maintain_order=True).to_list()
    size = (5.6, 1.8 + 0.32 * len(names))
    figure, axes = panels("Choose settings by dev, not by test (90% intervals)", len(_SHOWN), size)
    for panel, (metric, label) in zip(axes, _SHOWN.items(), strict=True):
        for part, colour, rows in groups(table.filter(metric=metric), "part"):
            at = [
                names.index(name) + (0.12 if part == "test" else -0.12) for name in rows["method"]
            ]
            panel.hlines(at, rows["low"], rows["high"], color=colour, alpha=0.5)
            panel.plot(rows["value"], at, "o", color=colour, label=part)
        panel.set(xlabel=label, ylim=(len(names) - 0.5, -0.5), yticks=[])
    axes[0].set_yticks(range(len(names)), list(map(literal, names)))
    figure.legend(*axes[0].get_legend_handles_labels(), frameon=False, loc="outside right center")
    return figure
