"""Each method's topics, by how well their words go together in the held-out posts."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import groups, literal, panels


def draw(table: pl.DataFrame) -> Figure:
    methods, most = table["method"].n_unique(), max(table["topic"]) + 1
    figure, axes = panels("Coherence of each topic", methods, (6.4, 1.4 + 0.22 * most), across=2)
    for panel, (name, colour, topics) in zip(axes, groups(table, "method"), strict=True):
        topics = topics.sort("npmi")
        panel.barh(range(topics.height), topics["npmi"], color=colour)
        panel.set_yticks(range(topics.height), [literal(title) for title in topics["name"]])
        panel.set(title=name, xlabel="NPMI of the ten leading words")
    return figure
