"""Error against the share of labels that a method is given."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import error_lines, panels


def draw(table: pl.DataFrame) -> Figure:
    figure, (axes,) = panels("How many labels does a method need? (90% intervals)")
    error_lines(axes, table, "share", by="method")
    steps = table.select("share", "labels").unique().sort("share")
    axes.set(xscale="log", xlabel="share and number of the training labels")
    axes.set_xticks(steps["share"], [f"{s * 100:g}%\n{count:,}" for s, count in steps.iter_rows()])
    axes.minorticks_off()
    return figure
