"""Stated confidence against how often the answer is right."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import GREY, groups, literal, panels


def draw(table: pl.DataFrame) -> Figure:
    figure, (axes,) = panels("Is a method as sure as it is right? (90% intervals)")
    axes.plot([0, 1], [0, 1], "--", color=GREY)
    for method, colour, bins in groups(table, "method"):
        axes.plot(bins["confidence"], bins["accuracy"], "o-", color=colour, label=literal(method))
        axes.vlines(bins["confidence"], bins["low"], bins["high"], color=colour, alpha=0.35)
    axes.set(xlabel="stated confidence", ylabel="share right", xlim=(0, 1.02), ylim=(0, 1.02))
    axes.legend(frameon=False)
    return figure
