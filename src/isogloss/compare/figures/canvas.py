"""What the figures share."""

from collections.abc import Iterator

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
GREY = "#BBBBBB"


def panels(
    title: str, count: int = 1, size: tuple[float, float] = (6.4, 4.4), across: int = 3
) -> tuple[Figure, list[Axes]]:
    """Return a figure that pyplot does not know of, so that no window opens and none is kept."""
    across = min(count, across)
    down = -(-count // across)
    figure = Figure(figsize=(size[0] * across, size[1] * down), layout="constrained")
    figure.suptitle(title)
    axes = [figure.add_subplot(down, across, number + 1) for number in range(count)]
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def groups(table: pl.DataFrame, column: str) -> Iterator[tuple[str, str, pl.DataFrame]]:
    """Yield each value of the column, a colour for it, and its rows."""
    for number, ((name,), rows) in enumerate(table.group_by(column, maintain_order=True)):
        yield str(name), COLOURS[number % len(COLOURS)], rows


def literal(text: str) -> str:
    """Keep matplotlib from reading a user's text as a formula."""
    return text.replace("$", r"\$")


def error_lines(title: str, table: pl.DataFrame, x: str, by: str) -> tuple[Figure, list[Axes]]:
    """Draw median error, where the truth has points, beside the share in the wrong region."""
    right = table.filter(metric="region_accuracy")
    kinds = {
        "median error (km)": table.filter(metric="median_km"),
        "share in the wrong region": right.with_columns(-pl.col("value", "low", "high") + 1),
    }
    kinds = {label: errors for label, errors in kinds.items() if errors.height}
    figure, axes = panels(f"{title} (90% intervals)", len(kinds))
    for panel, (label, errors) in zip(axes, kinds.items(), strict=True):
        for name, colour, line in groups(errors, by):
            panel.plot(line[x], line["value"], "o-", color=colour, label=name)
            panel.fill_between(line[x], line["low"], line["high"], color=colour, alpha=0.15, lw=0)
        panel.set(ylabel=label, ylim=(0, None))
    axes[0].legend(title=by, frameon=False)
    return figure, axes
