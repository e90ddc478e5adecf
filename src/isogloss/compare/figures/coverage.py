"""Accuracy against the share of rows that are answered."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import groups, literal, panels


def draw(table: pl.DataFrame) -> Figure:
    figure, (axes,) = panels("Accuracy when only the surest answers are given")
    for method, colour, curve in groups(table, "method"):
        axes.plot(curve["coverage"], curve["accuracy"], color=colour, label=literal(method))
    axes.set(xlabel="share answered", ylabel="share right", xlim=(0, 1), ylim=(0, 1.02))
    axes.legend(frameon=False)
    return figure
