"""The published cells as the page holds them: numbered, rounded, and the coarsest first."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import polars as pl

from isogloss.estimate.rows import ALL
from isogloss.report.room import Room

_MEASURES = ("authors", "per_100k", "share", "positive", "negative")


@dataclass(frozen=True)
class Axes:
    """The regions, periods and topics that the page holds. Each starts with `all`."""

    region: list[str]  # the largest first
    period: list[str]
    topic: list[str]

    def number(self, table: pl.DataFrame) -> pl.DataFrame:
        """Replace each key by its position, and drop the rows that the page has no place for."""
        keys = [key for key in ("region", "period", "topic") if key in table.columns]
        return table.with_columns(
            pl.col(key)
            .cast(pl.String)
            .cast(pl.Enum(getattr(self, key)), strict=False)
            .to_physical()
            for key in keys
        ).drop_nulls(keys)


def number_columns(estimates: pl.DataFrame) -> list[str]:
    """Return the columns of each measure that has a published figure, with `authors` first."""
    present = [name for name in _MEASURES[1:] if name in estimates.columns]
    measures = ["authors", *(name for name in present if estimates[name].count())]
    return [name + end for name in measures for end in ("", "_low", "_high")]


def rounded(table: pl.DataFrame, columns: list[str]) -> list[pl.Expr]:
    """Drop the digits that the page never shows. A column that the table lacks is null."""

    def tidy(name: str) -> pl.Expr:
        if name not in table.columns:
            return pl.lit(None).alias(name)
        column = pl.col(name).cast(pl.Float64)
        return column.round(2) if name.startswith("authors") else column.round_sig_figs(5)

    return [tidy(name) for name in columns]


def page_cells(estimates: pl.DataFrame, axes: Axes, room: Room) -> dict[str, Any]:
    """Return the `cells`, and for each layer of detail how many topics or regions `reach` it."""
    published = axes.number(estimates.drop_nulls("authors")).sort("region", "topic", "period")
    numbers = rounded(estimates, number_columns(estimates))
    region, period, topic = (pl.col(key) > 0 for key in ("region", "period", "topic"))

    def groups(layer: pl.Expr, key: str) -> Iterator[list[tuple[Any, ...]]]:
        rows = published.filter(layer).select("region", "period", "topic", *numbers)
        starts = rows[key].to_numpy().searchsorted(range(1, len(getattr(axes, key)) + 1))
        for start, stop in pairwise(starts.tolist()):
            yield rows[start:stop].rows() if stop > start else []

    largest = "the {} largest regions only"
    layers = {
        "regionPeriod": (
            region & period & ~topic,
            "region",
            0.5,
            f"figures over time for {largest}",
        ),
        "topicPeriod": (
            ~region & period & topic,
            "topic",
            0.5,
            "trends for the first {} topics only",
        ),
        "regionTopic": (region & ~period & topic, "region", 0.6, f"topics for {largest}"),
        "detail": (region & period & topic, "region", 1, f"topics over time for {largest}"),
    }
    totals = published.filter(pl.sum_horizontal(region, period, topic) <= 1)
    cells = totals.select("region", "period", "topic", *numbers).rows()
    room.spend(cells)
    reach = {}
    for name, (layer, key, share, otherwise) in layers.items():
        kept = room.take(groups(layer, key), share, otherwise)
        reach[name] = len(kept)
        cells += [row for group in kept for row in group]
    return {"cells": cells, "reach": reach}


def largest_first(estimates: pl.DataFrame) -> pl.DataFrame:
    """Return each region's total row, with the withheld ones last."""
    totals = estimates.filter(pl.col("region") != ALL, period=ALL, topic=ALL)
    return totals.sort("authors", descending=True, nulls_last=True, maintain_order=True)
