"""Error against the share of labels that a method is given."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import error_lines


def draw(table: pl.DataFrame) -> Figure:
    figure, axes = error_lines("How many labels are needed?", table, "share", by="method")
    steps = table.select("share", "labels").unique().sort("share")
    names = [f"{share * 100:g}%\n{count:,}" for share, count in steps.iter_rows()]
    for panel in axes:
        panel.set(xscale="log", xlabel="share and number of the training labels")
        panel.set_xticks(steps["share"], names)
        panel.minorticks_off()
    return figure
