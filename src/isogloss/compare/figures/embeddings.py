"""Accuracy of each embedding, window and dimension, under each classifier."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import GREY, groups, panels

_STYLES = ("o-", "s--", "^:", "d-.")


def draw(table: pl.DataFrame) -> Figure:
    table = table.filter(metric="region_accuracy").sort("dimensions", maintain_order=True)
    models, windows = table.partition_by("embedding"), table["window"].unique().sort().to_list()
    figure, axes = panels("Word vectors, averaged over each text", len(models), (4.4, 3.6))
    for panel, model in zip(axes, models, strict=True):
        for name, colour, rows in groups(model, "classifier"):
            for number, window in enumerate(windows):
                line, style = rows.filter(window=window), _STYLES[number % len(_STYLES)]
                label = None if number else name
                panel.plot(line["dimensions"], line["value"], style, color=colour, label=label)
        panel.set(
            title=model["embedding"][0], xlabel="dimensions", ylabel="share in the right region"
        )
        panel.set(
            xticks=table["dimensions"].unique(),
            ylim=(0, 1.1 * table["value"].to_numpy().max() + 0.01),
        )
    for number, window in enumerate(windows):
        axes[0].plot([], [], _STYLES[number % len(_STYLES)], color=GREY, label=f"window {window}")
    figure.legend(*axes[0].get_legend_handles_labels(), frameon=False, loc="outside right center")
    return figure
