"""An outside series in the collection's own periods."""

from dataclasses import dataclass

import polars as pl

from isogloss.estimate.calendar import Calendar

_USUAL_READINGS = 0.75  # with less than this share of its usual readings, a period is partial


@dataclass(frozen=True)
class Spacing:
    reach: int  # the longest lag
    step: int  # the periods over which a change is taken


# A day is set against the same weekday, or two weekly cycles would correlate.
SPACINGS = {"1d": Spacing(14, 7), "1w": Spacing(4, 1), "1mo": Spacing(3, 1)}


def in_periods(series: pl.DataFrame, calendar: Calendar, margin: int) -> pl.DataFrame:
    """Return `region`, the period's `number`, the mean `value`, `readings` and whether it is
    `partial`, for the calendar's periods and `margin` more at each end.

    A mean suits counts and rates alike, and a missing day does not pull it down.
    """
    unit, number, date = calendar.every.removeprefix("1"), pl.col("number"), pl.col("date")
    first = pl.lit(calendar.periods["start"][0])
    periods = pl.select(number=pl.int_range(-margin, calendar.periods.height + margin)).select(
        number,
        start=first.dt.offset_by(pl.format("{}" + unit, number)),
        end=first.dt.offset_by(pl.format("{}" + unit, number + 1)),
    )
    gap = date.diff().median().over("region").fill_null(pl.duration(days=1)).dt.total_days()
    placed = (
        series.sort("date")
        .with_columns(gap=gap, first=date.min().over("region"), last=date.max().over("region"))
        .join_asof(periods, left_on="date", right_on="start")
        .filter(date < pl.col("end"))
    )
    start, end, gap, readings = pl.col("start"), pl.col("end"), pl.col("gap"), pl.col("readings")
    cut_short = ((pl.col("first") - start).dt.total_days() >= gap) | (
        (end - pl.col("last")).dt.total_days() > gap + 3 * (gap > 27)
    )
    few = readings < _USUAL_READINGS * readings.median().over("region")
    return (
        placed.group_by("region", "number", "start", "end", "gap", "first", "last")
        .agg(pl.mean("value"), readings=pl.len())
        .select("region", "number", "value", readings, partial=few | cut_short)
        .sort("region", "number")
    )
