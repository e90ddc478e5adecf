"""The published numbers that an alert quotes. It quotes no others, so it gives nothing away."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from isogloss.estimate.alerts.levels import Cube
from isogloss.estimate.alerts.rises import History


@dataclass(frozen=True)
class Published:
    periods: list[str]
    regions: list[str]
    topics: list[str]
    values: Cube  # NaN where nothing is published

    @classmethod
    def of(
        cls,
        estimates: pl.DataFrame,
        value: pl.Expr,
        periods: list[str],
        regions: list[str],
        topics: list[str],
    ) -> "Published":
        axes = {"period": periods, "region": regions, "topic": topics}
        cells = estimates.select(
            *(
                pl.col(axis).cast(pl.Enum(names), strict=False).to_physical()
                for axis, names in axes.items()
            ),
            value=value,
        ).drop_nulls()
        values = np.full([len(names) for names in axes.values()], np.nan)
        values[tuple(cells[axis].to_numpy() for axis in axes)] = cells["value"].to_numpy()
        return cls(periods, regions, topics, values)

    def usual(self, history: History, period: int, region: int, topic: int) -> float | None:
        """The median of the periods compared with, or None if most of them are withheld."""
        earlier = self.values[history.alike(period), region, topic]
        shown = earlier[np.isfinite(earlier)]
        return float(np.median(shown)) if 2 * len(shown) > len(earlier) else None
