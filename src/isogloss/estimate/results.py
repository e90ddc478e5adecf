"""Everything that the main job publishes. It holds aggregates only."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from isogloss.estimate.calendar import Calendar


@dataclass(frozen=True)
class Results:
    """What a report shows. A part that the run did not make is None."""

    estimates: pl.DataFrame  # as estimates.csv
    topics: pl.DataFrame  # as topics.csv
    calendar: Calendar
    daily: pl.DataFrame | None  # the whole collection by day, where it spans too few periods
    run: dict[str, Any]  # as run.json
    topic_words: pl.DataFrame | None = None  # `topic`, `word`, `weight`
    topic_history: pl.DataFrame | None = None  # `topic`, `period`, `words`, `entered`, `left`
    region_words: pl.DataFrame | None = None  # `region`, `word`, `weight`
    # `region`, `dialect`, `authors`, `share` with its interval, and `note`
    dialects: pl.DataFrame | None = None
    # `region`, `period`, `topic`, `kind`, `value`, `expected`, `q`; no rows if none was raised
    alerts: pl.DataFrame | None = None
    outside: pl.DataFrame | None = None  # the series given to compare with, by region and period
    correlations: pl.DataFrame | None = None  # of that series with the estimates, by lag
    # `region`, `city`, `period`, then the numbers and `note` of estimates.csv at topic `all`
    capitals: pl.DataFrame | None = None
