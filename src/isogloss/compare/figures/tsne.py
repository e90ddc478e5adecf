"""What each network makes of the test authors, coloured by their true regions."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import COLOURS, GREY, groups, literal, panels


def draw(table: pl.DataFrame) -> Figure:
    sizes = table.group_by("region").len().sort(-pl.col("len").cast(pl.Int64), "region")
    colours = dict(zip(sizes["region"], COLOURS, strict=False))
    figure, axes = panels("Last hidden layer, by t-SNE", table["method"].n_unique(), (5.4, 4.6))
    for panel, (method, _, points) in zip(axes, groups(table, "method"), strict=True):
        rest = points.filter(~pl.col("region").is_in(list(colours)))
        other = panel.scatter(rest["x"], rest["y"], s=8, color=GREY)
        marks = []
        for region, colour in colours.items():
            own = points.filter(region=region)
            marks.append(panel.scatter(own["x"], own["y"], s=8, color=colour))
        panel.set(title=method, xticks=[], yticks=[])
    names = [*map(literal, colours), "other"]
    figure.legend([*marks, other], names, loc="outside right center", frameon=False, markerscale=2)
    return figure
