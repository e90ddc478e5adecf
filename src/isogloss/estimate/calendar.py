"""The periods of a collection, and which of them it does not wholly cover."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from isogloss.estimate.hours import cut_days


@dataclass(frozen=True)
class Period:
    every: str  # as polars writes durations
    label: pl.Expr  # from the period's `start`
    lead: int = 0  # days by which it starts before polars' own period

    def start_of(self, day: pl.Expr) -> pl.Expr:
        lead = pl.duration(days=self.lead)
        return (day + lead).dt.truncate(self.every) - lead


def _formatted(pattern: str) -> pl.Expr:
    return pl.col("start").dt.to_string(pattern)


# An epidemiological (MMWR) week runs from Sunday, and belongs to the year of its Wednesday.
_WEDNESDAY = pl.col("start").dt.offset_by("3d").dt
_EPIWEEK = ((_WEDNESDAY.ordinal_day() + 6) // 7).cast(pl.String).str.zfill(2)

PERIODS = {
    "day": Period("1d", _formatted("%F")),
    "week": Period("1w", _formatted("%G-W%V")),
    "epiweek": Period("1w", _WEDNESDAY.to_string("%Y-EW") + _EPIWEEK, lead=1),
    "month": Period("1mo", _formatted("%Y-%m")),
}

_STRAY_SHARE = 0.01
_STRAY_GAP_DAYS = 30
_OUTAGE_SHARE = 0.1  # of a usual day's posts
_BUSY_DAY = 20  # posts; below this, an empty day may be chance


@dataclass(frozen=True)
class Calendar:
    days: pl.DataFrame  # `day`, `posts` and the `number` of its period, for each day in the span
    periods: pl.DataFrame  # `period`, `start` and `note`, in order
    stray_posts: int  # dated far outside the span
    every: str  # a period's length, as polars writes durations

    @classmethod
    def of(
        cls, posts_by_day: pl.DataFrame, period: str, hours: pl.DataFrame | None = None
    ) -> "Calendar":
        """`posts_by_day` has `day` and `posts`. `hours` is as `posting_hours` gives it."""
        dated = posts_by_day.drop_nulls("day").sort("day")
        every = PERIODS[period].every
        span = pl.date_range(*_span(dated), eager=True) if dated.height else dated["day"]
        cut = cut_days(hours, span[0], span[-1]) if hours is not None and len(span) else []
        posts, day = pl.col("posts"), pl.col("day")
        # The quieter side sets the standard, so that the days before a surge are no outage.
        before = posts.shift(1).rolling_median(14, min_samples=1)
        after = posts.reverse().shift(1).rolling_median(14, min_samples=1).reverse()
        usual = pl.when(before.is_not_null() & after.is_not_null()).then(
            pl.min_horizontal(before, after)
        )
        days = (
            pl.DataFrame({"day": span})
            .join(dated, on="day", how="left", maintain_order="left")
            .with_columns(posts.fill_null(0), start=PERIODS[period].start_of(day))
            .with_columns(
                number=pl.col("start").rle_id().cast(pl.Int32),
                outage=(usual >= _BUSY_DAY) & (posts < usual * _OUTAGE_SHARE),
            )
        )
        start = pl.col("start")
        periods = days.group_by("start", maintain_order=True).agg(
            posts.sum(), pl.col("outage").any(), covered=(~day.is_in(cut)).sum()
        )
        note = (
            pl.when(posts == 0)
            .then(pl.lit("no_data"))
            .when("outage")
            .then(pl.lit("outage"))
            .when(pl.col("covered") < (start.dt.offset_by(every) - start).dt.total_days())
            .then(pl.lit("partial"))
        )
        return cls(
            days.select("day", "posts", "number"),
            periods.select(PERIODS[period].label.alias("period"), start, note=note),
            int(dated["posts"].sum()) - int(days["posts"].sum()),
            every,
        )

    def numbered(self, tally: pl.DataFrame) -> pl.DataFrame:
        """Add the number of each `day`'s `period`; null outside the span."""
        periods = self.days.select("day", period="number")
        return tally.join(periods, on="day", how="left", maintain_order="left")


def _span(dated: pl.DataFrame) -> tuple[date, date]:
    """The first and last day, leaving out a few posts that lie far from all the others."""
    days, running = dated["day"].to_physical().to_numpy(), dated["posts"].cum_sum().to_numpy()
    total = running[-1]
    spare = max(int(total * _STRAY_SHARE), min(3, total // 10))
    first, last = np.searchsorted(running, [spare + 1, total - spare])
    far = np.flatnonzero(np.diff(days) > max(_STRAY_GAP_DAYS, (days[last] - days[first]) / 4))
    first = far[far < first].max(initial=-1) + 1
    last = far[far >= last].min(initial=len(days) - 1)
    return dated["day"][int(first)], dated["day"][int(last)]
