"""The time that alerts take.

    python benchmarks/alerts_speed.py

A made-up tally of 5 million rows: a million authors, 50 regions, 52 weeks, 20 topics.
"""

import time

import numpy as np
import polars as pl

from isogloss.estimate import tally
from isogloss.estimate.alerts import find_alerts
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.table import estimate
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.whereabouts import Whereabouts


def main() -> None:
    random, authors, rows = np.random.default_rng(0), 1_000_000, 5_000_000
    chances = from_entries(
        np.arange(authors).repeat(8), random.integers(50, size=8 * authors), 1 / 8, (authors, 50)
    )
    where = Whereabouts(pl.Series([f"US-{number:02}" for number in range(50)]), chances)
    counted = pl.select(
        author=pl.Series(random.integers(authors, size=rows), dtype=pl.UInt32),
        day=pl.Series(random.integers(18_267, 18_267 + 364, rows), dtype=pl.Int32).cast(pl.Date),
        topic=pl.Series(random.integers(20, size=rows), dtype=pl.Int32),
        **{mood: pl.Series(random.integers(500_000, size=rows)) for mood in tally.MOODS},
        **dict.fromkeys(("posts", "scored"), pl.lit(1, pl.Int32)),
    )
    calendar = Calendar.of(counted.group_by("day").agg(pl.sum("posts")), "week")
    crowd = Crowd.of(counted, where)
    estimates, start = estimate(crowd, calendar, 20), time.perf_counter()
    alerts = find_alerts(crowd, calendar, estimates)
    print(f"{rows:,} rows: {time.perf_counter() - start:.1f} s, {alerts.height} alerts")


if __name__ == "__main__":
    main()
