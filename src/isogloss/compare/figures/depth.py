"""The GCN's error against its depth, with highway gates and without."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import error_lines, panels


def draw(table: pl.DataFrame) -> Figure:
    figure, (axes,) = panels("The GCN by depth, with gates and without (90% intervals)")
    error_lines(axes, table, "depth", by="gates")
    axes.set(xlabel="convolutions", xticks=table["depth"].unique().sort())
    return figure
