"""How topics read against their number, with the number that is recommended."""

import polars as pl
from matplotlib.figure import Figure

from isogloss.compare.figures.canvas import groups, panels

_LABELS = {
    "quality": "NPMI × share of distinct words (90% interval)",
    "embedding_coherence": "embedding coherence",
    "irbo": "inverted rank-biased overlap",
}


def draw(table: pl.DataFrame) -> Figure:
    figure, axes = panels("How many topics? Dashes mark the recommended number", 3, (4.6, 4.2))
    for panel, (metric, label) in zip(axes, _LABELS.items(), strict=True):
        for name, colour, line in groups(table.filter(metric=metric), "method"):
            panel.plot(line["topics"], line["value"], "o-", color=colour, label=name)
            ends = line["low"].to_numpy(), line["high"].to_numpy()
            panel.fill_between(line["topics"], *ends, color=colour, alpha=0.15, lw=0)
            for count in line.filter("recommended")["topics"]:
                panel.axvline(count, color=colour, linestyle="--", lw=1)
        panel.set(xlabel="topics", ylabel=label)
    axes[0].legend(title="method", frameon=False)
    return figure
