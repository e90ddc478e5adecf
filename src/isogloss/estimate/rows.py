"""From cubes of numbers to the rows that are published."""

import numpy as np
import polars as pl

from isogloss.estimate.calendar import Calendar
from isogloss.estimate.sums import Cube, Mask
from isogloss.estimate.tally import MOODS
from isogloss.estimate.withholding import too_few

ALL = "all"
WITHHELD = "withheld"


def empty_periods(calendar: Calendar) -> Mask:
    """Which periods have no data, shape (periods + 1, 1)."""
    return _notes(calendar).eq_missing("no_data").to_numpy()[:, None]


def as_rows(
    regions: pl.Series, calendar: Calendar, numbers: dict[str, Cube], scored: Cube, withheld: Mask
) -> pl.DataFrame:
    """Lay out the first of the cubes' regions, as many as are named. `scored` counts the authors
    who have a mood."""
    region, period, topic = np.indices(withheld[: len(regions)].shape).reshape(3, -1)
    blank = withheld | empty_periods(calendar)

    def column(name: str) -> pl.Series:
        hidden = blank | too_few(scored) if name.startswith(MOODS) else blank
        # More digits would let the difference of two large cells show a few authors' mood.
        digits = 5 if name.startswith("share") else 3
        values = np.where(hidden, np.nan, numbers[name]).ravel()[: len(region)]
        return pl.Series(values.round(digits), nan_to_null=True)

    is_withheld = pl.Series(withheld.ravel()[: len(region)])
    return pl.DataFrame(
        {
            "region": regions.gather(region),
            "period": pl.Series([ALL, *calendar.periods["period"]]).gather(period),
            "topic": pl.Series([ALL, *map(str, range(withheld.shape[2] - 1))]).gather(topic),
            **{name: column(name) for name in numbers},
            "note": _notes(calendar).gather(period).set(is_withheld, WITHHELD),
        }
    )


def _notes(calendar: Calendar) -> pl.Series:
    return pl.Series([None, *calendar.periods["note"]], dtype=pl.String)
