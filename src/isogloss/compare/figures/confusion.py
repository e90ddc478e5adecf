"""What was answered for each true region or class."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from isogloss.compare.figures.canvas import groups, literal, panels

MAX_SHOWN = 30
_MAX_NUMBERED = 10
_TITLES = {
    "true_region": "Where each region was placed",
    "true_class": "What each class was called",
}


def draw(table: pl.DataFrame) -> Figure:
    """`table` has `method`, the true value, the answered one, and `answers`."""
    truth, answered = table.columns[1:3]
    sizes = table.group_by(truth, maintain_order=True).agg(pl.sum("answers"))
    largest = pl.col("answers").rank("ordinal", descending=True) <= MAX_SHOWN
    shown = sizes.filter(largest)[truth].to_list()
    others = [name for name in table[answered].unique().sort() if name not in shown]
    if None not in others and len(shown) + len(others) <= _MAX_NUMBERED:
        shown, others = shown + others, []
    place = {name: number for number, name in enumerate(shown)}
    names = [*map(literal, shown), *["other"] * bool(others or sizes.height > MAX_SHOWN)]
    few = len(names) <= _MAX_NUMBERED
    size = (4.8, 4.2) if few else (6.4, 5.8)
    figure, axes = panels(_TITLES[truth], table["method"].n_unique(), size)
    for panel, (method, _, counts) in zip(axes, groups(table, "method"), strict=True):
        grid = np.zeros((len(names), len(names)))
        for true, answer, count in counts.drop("method").iter_rows():
            grid[place.get(true, -1), place.get(answer, -1)] += count
        shares = grid / np.maximum(grid.sum(axis=1, keepdims=True), 1)
        image = panel.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
        panel.set_xticks(range(len(names)), names, rotation=90, fontsize=9 if few else 7)
        panel.set_yticks(range(len(names)), names, fontsize=9 if few else 7)
        panel.set(title=literal(method), xlabel="answered", ylabel="true")
        if few:
            _write_shares(panel, shares)
    figure.colorbar(image, ax=axes, shrink=0.6, label=f"share of the {truth.replace('_', ' ')}")
    return figure


def _write_shares(panel: Axes, shares: NDArray[np.float64]) -> None:
    for (row, column), share in np.ndenumerate(shares):
        if shares[row].any():
            colour = "white" if share > 0.55 else "black"
            panel.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour, size=8)
