"""`--compare`: a user's own series beside the estimates, and how the two move together."""

import numpy as np
import polars as pl

from isogloss.errors import warn
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.outside import lags
from isogloss.estimate.outside.periods import SPACINGS, in_periods
from isogloss.estimate.outside.reading import read_outside
from isogloss.estimate.rows import ALL
from isogloss.stats.metrics import false_discovery_rates
from isogloss.tasks.locate.whereabouts import UNKNOWN

__all__ = ["compare_outside", "read_outside"]

MEASURES = ("authors", "positive", "negative")
BY_PERIOD = pl.Schema(
    {"region": str, "period": str, "value": float, "readings": int, "note": str, "name": str}
)
CORRELATIONS = pl.Schema(
    {"region": str, "measure": str, "lag": int, "periods": int}
    | dict.fromkeys(("correlation", "low", "high", "q"), float)
)
_WHOLE_SHARE = 0.8  # a country with this many of the located authors stands for them all


def compare_outside(
    series: pl.DataFrame, calendar: Calendar, estimates: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the tables BY_PERIOD and CORRELATIONS. Both rest on published cells alone."""
    cells, name = estimates.filter(topic=ALL), series["name"][0]
    series = _in_regions(series, cells.filter(period=ALL).drop_nulls("authors"))
    if not series.height or not calendar.periods.height:
        cause = "the posts have no dates" if series.height else "none of its regions is published"
        warn(f"--compare: {cause}, so nothing is compared.")
        return BY_PERIOD.to_frame(), CORRELATIONS.to_frame()
    spacing = SPACINGS[calendar.every]
    margin = spacing.reach + spacing.step
    readings = in_periods(series, calendar, margin)
    periods = calendar.periods.select("period", number=pl.int_range(pl.len()), flaw="note")
    by_period = readings.join(periods, on="number", maintain_order="left").with_columns(
        note=pl.when("partial").then(pl.lit("partial")), name=pl.lit(name)
    )
    whole = cells.join(periods.filter(pl.col("flaw").is_null()), on="period")
    rows = []
    for (region,), own in readings.remove("partial").group_by("region", maintain_order=True):
        outside = lags.changes(_spread(own, "value", periods.height, margin), spacing.step)
        measured = _measured(whole, region)
        for measure in MEASURES:
            posts = lags.changes(_spread(measured, measure, periods.height, 0), spacing.step)
            found = lags.correlations(posts, outside[spacing.step :], spacing.reach)
            rows += [(region, measure, *row) for row in found]
    table = pl.DataFrame(rows, CORRELATIONS, orient="row")
    table = table.with_columns(q=false_discovery_rates(table["q"].to_numpy()))
    if not by_period.height:
        first, last = calendar.days["day"].gather([0, -1])
        warn(f"--compare: none of its dates is among the posts', which run from {first} to {last}.")
    elif not table.height:
        warn(
            f"--compare: correlations need {lags.MIN_PAIRS + spacing.step} whole periods in which "
            "both series are known and vary. Try a --period that suits both."
        )
    rounded = table.with_columns(pl.col(pl.Float64).round(4))
    return by_period.select(*BY_PERIOD).cast(BY_PERIOD), rounded


def _in_regions(series: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    """Give each place the one of its codes that has most authors, or drop it if none has any."""
    region, authors = pl.col("region"), pl.col("authors")
    totals = totals.select(region, authors)
    countries = totals.group_by(region.str.extract("^([A-Z]{2})-")).agg(authors.sum()).drop_nulls()
    chosen = (
        series.select("place", region="codes")
        .unique("place")
        .explode("region")
        .join(pl.concat([totals, countries]), on="region")
        .sort(-authors, region, "place")
        .unique("place", keep="first", maintain_order=True)
        .unique("region", keep="first", maintain_order=True)
    )
    located = float(totals.filter(~region.is_in([ALL, UNKNOWN]))["authors"].sum())
    is_whole = region.is_in(countries["region"].implode()) & (authors >= _WHOLE_SHARE * located)
    stands_in = is_whole & ~(region == ALL).any()
    chosen = chosen.with_columns(region=pl.when(stands_in).then(pl.lit(ALL)).otherwise(region))
    return series.join(chosen, on="place").select("region", "date", "value")


def _measured(cells: pl.DataFrame, region: str) -> pl.DataFrame:
    """A region's cells. A country's are the sums of its regions that are published throughout."""
    if (own := cells.filter(region=region)).height:
        return own
    parts = cells.filter(pl.col("region").str.starts_with(f"{region}-"))
    parts = parts.remove(pl.col("authors").has_nulls().over("region"))
    moods, authors = pl.col("positive", "negative"), pl.col("authors")
    means = (moods * authors).sum() / (moods.is_not_null() * authors).sum()
    return parts.group_by("number").agg(authors.sum(), means)


def _spread(rows: pl.DataFrame, column: str, periods: int, margin: int) -> lags.Series:
    values = np.full(periods + 2 * margin, np.nan)
    values[rows["number"].to_numpy() + margin] = rows[column].to_numpy()
    return values
