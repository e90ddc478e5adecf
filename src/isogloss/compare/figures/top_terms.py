"""The largest regions' top terms, with those learned only from unlabelled authors set apart."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import COLOURS, groups, literal, panels

MAX_REGIONS = 8
_TERMS = 7  # of each kind
_LETTERS = 18


def draw(table: pl.DataFrame) -> Figure:
    title = "Top terms. Those in orange italics were learned only from unlabelled authors"
    figure, axes = panels(title, table["method"].n_unique(), (12, 3.8), across=1)
    for panel, (method, _, terms) in zip(axes, groups(table, "method"), strict=True):
        regions = list(groups(terms, "region"))[:MAX_REGIONS]
        for column, (region, _, own) in enumerate(regions):
            panel.text(column, 0, literal(region[:_LETTERS]), weight="bold", va="top")
            shown = own.filter(pl.int_range(pl.len()).over("learned_from") < _TERMS)
            for line, (term, source) in enumerate(shown.select("term", "learned_from").rows(), 1):
                colour, style = (
                    ("black", "normal") if source == "labelled" else (COLOURS[1], "italic")
                )
                panel.text(column, line, literal(term[:_LETTERS]), c=colour, style=style, va="top")
        panel.set(xlim=(0, MAX_REGIONS), ylim=(2 * _TERMS + 1, 0))
        panel.set_title(method, loc="left")
        panel.set_axis_off()
    return figure
