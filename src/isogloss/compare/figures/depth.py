"""The GCN's error against its depth, with highway gates and without."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import error_lines


def draw(table: pl.DataFrame) -> Figure:
    figure, axes = error_lines("The GCN by depth", table, "depth", by="gates")
    for panel in axes:
        panel.set(xlabel="convolutions", xticks=table["depth"].unique().sort())
    return figure
