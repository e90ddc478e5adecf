"""Timestamps in the spellings that exports and spreadsheets use."""

from collections.abc import Callable
from functools import partial

import polars as pl

from isogloss.read.values.points import parse_number
from isogloss.read.values.sparse import patch
from isogloss.read.values.written_dates import parse_written

_UTC_TIME = pl.Datetime("us", "UTC")
_YEARS = (1900, 2200)
_SPREADSHEET_DAYS_TO_1970 = 25_569


def parse_dates(cells: pl.Series, zone: str) -> pl.DataFrame:
    """Read each cell twice, as `day_first` and `month_first`: only the whole column can tell.

    The two are equal unless a date is all numbers with the year last. Times that name no zone are
    in `zone`.
    """
    times = pl.Series(dtype=_UTC_TIME).extend_constant(None, len(cells))
    for pattern, parse in _MACHINE_FORMS.items():
        if times.null_count() > cells.null_count():
            matching = times.is_null() & cells.str.contains(pattern)
            times = patch(times, matching, cells, partial(_read_in_zone, parse, zone))
    table = pl.DataFrame({"text": cells, "day_first": times, "month_first": times})
    if times.null_count() > cells.null_count():
        written = parse_written(cells.filter(times.is_null()).drop_nulls().unique())
        offsets = written.select(pl.duration(minutes="offset")).to_series()
        placed = (
            _in_utc(written[name] - offsets, "UTC").fill_null(_in_utc(written[name], zone))
            for name in ("day_first", "month_first")
        )
        table = table.update(written.select("text", *placed), on="text")
    readings = pl.col("day_first", "month_first")
    # Programs write a missing time as zero, which is the start of 1970 in some zone.
    is_real = readings.dt.year().is_between(*_YEARS) & (readings.dt.epoch("s").abs() > 86_400)
    return table.select(pl.when(is_real).then(readings))


def _read_in_zone(
    parse: Callable[[pl.Series], pl.Series], zone: str, cells: pl.Series
) -> pl.Series:
    return _in_utc(parse(cells), zone)


def _in_utc(times: pl.Series, zone: str) -> pl.Series:
    def place(clock: pl.Series) -> pl.Series:
        placed = clock.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        return placed.dt.convert_time_zone("UTC")

    if times.dtype == _UTC_TIME:
        return times
    placed = place(times)
    # The hour that summer time skips is midnight in some zones, so a bare date can fall in it.
    skipped = placed.is_null() & times.is_not_null()
    return patch(placed, skipped, times, lambda rest: place(rest.dt.offset_by("1h")))


def _formatted(form: str, cells: pl.Series) -> pl.Series:
    return cells.str.to_datetime(form, time_unit="us", strict=False, cache=False)


def _twitter(cells: pl.Series) -> pl.Series:
    # Without the weekday and the constant offset, polars' fast parser can take it.
    return _in_utc(_formatted("%b %d %H:%M:%S +0000 %Y", cells.str.slice(4)), "UTC")


def _iso(offset: str, cells: pl.Series) -> pl.Series:
    return _formatted("%F %T%.f" + offset, cells.str.replace("T", " ", literal=True))


def _epoch(cells: pl.Series) -> pl.Series:
    number = parse_number(cells)
    # Seconds, milliseconds, microseconds or nanoseconds: whichever gives a year from 1973 to 5138.
    thousands = ((number.log10() - 8) / 3).floor()
    return _in_utc(_from_micros(number * 1000.0 ** (2 - thousands)), "UTC")


def _spreadsheet_days(cells: pl.Series) -> pl.Series:
    return _from_micros(((parse_number(cells) - _SPREADSHEET_DAYS_TO_1970) * 86_400).round() * 1e6)


def _from_micros(micros: pl.Series) -> pl.Series:
    return micros.round().cast(pl.Int64, strict=False).cast(pl.Datetime("us"))


_ISO = r"(?-u)^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,9})?"
# The forms that programs write, which are quick to read.
_MACHINE_FORMS: dict[str, Callable[[pl.Series], pl.Series]] = {
    r"(?-u)^\w{3} \w{3} \d\d [\d:]{8} \+0000 \d{4}$": _twitter,
    _ISO + r"(Z|[-+]\d\d:?\d\d)$": partial(_iso, "%#z"),
    _ISO + "$": partial(_iso, ""),
    r"(?-u)^(19|20)\d{12}$": partial(_formatted, "%Y%m%d%H%M%S"),
    r"(?-u)^\d{8}T\d{6}(Z|[-+]\d{4})$": partial(_formatted, "%Y%m%dT%H%M%S%#z"),
    r"(?-u)^20\d{10}$": partial(_formatted, "%Y%m%d%H%M"),
    r"(?-u)^[1-9]\d{8,18}([.,]\d+)?$|^[1-9][.,]\d{5,}[eE]\+?(0?9|1\d)$": _epoch,
    r"(?-u)^[3-6]\d{4}([.,]\d+)?$": _spreadsheet_days,
}
