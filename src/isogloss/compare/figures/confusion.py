"""Where the authors of each region were placed."""

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import groups, literal, panels

MAX_REGIONS = 30


def draw(table: pl.DataFrame) -> Figure:
    sizes = table.group_by("true_region", maintain_order=True).agg(pl.sum("answers"))
    largest = pl.col("answers").rank("ordinal", descending=True) <= MAX_REGIONS
    regions = sizes.filter(largest)["true_region"].to_list()
    place = {region: number for number, region in enumerate(regions)}
    names = [*map(literal, regions), "other"]
    figure, axes = panels("Where each region was placed", table["method"].n_unique(), (6.4, 5.8))
    for panel, (method, _, counts) in zip(axes, groups(table, "method"), strict=True):
        grid = np.zeros((len(names), len(names)))
        for true, answered, count in counts.drop("method").iter_rows():
            grid[place.get(true, -1), place.get(answered, -1)] += count
        shares = grid / np.maximum(grid.sum(axis=1, keepdims=True), 1)
        image = panel.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
        panel.set_xticks(range(len(names)), names, rotation=90, fontsize=7)
        panel.set_yticks(range(len(names)), names, fontsize=7)
        panel.set(title=method, xlabel="answered", ylabel="true")
    figure.colorbar(image, ax=axes, shrink=0.6, label="share of the true region")
    return figure
