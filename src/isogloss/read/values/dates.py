"""Timestamps in the spellings that exports and spreadsheets use."""

import polars as pl

from isogloss.read.values.written_dates import parse_written

UTC_TIME = pl.Datetime("us", "UTC")
_YEARS = (1900, 2200)
_SPREADSHEET_DAYS_TO_1970 = 25_569

_TEXT = pl.col("text")


def parse_dates(cells: pl.Series, zone: str) -> pl.DataFrame:
    """Read each cell twice, as `day_first` and `month_first`, since only the whole column can tell.

    The two are equal unless a date is all numbers with the year last. Times that name no zone are
    in `zone`.
    """
    table = pl.DataFrame({"text": cells}).with_columns(day_first=pl.lit(None, UTC_TIME))
    unread = _TEXT.is_not_null() & pl.col("day_first").is_null()
    for pattern, parse in _machine_forms(zone).items():
        text = pl.when(unread & _TEXT.str.contains(pattern)).then(_TEXT)
        if (matching := table.select(text)).null_count().item() < table.height:
            table = table.with_columns(
                pl.col("day_first").fill_null(matching.select(parse).to_series())
            )
    table = table.with_columns(month_first="day_first")
    rest = table.filter(unread)["text"].unique()
    if len(rest):
        written = parse_written(rest)
        table = table.update(
            written.select(
                "text", *(_in_utc(pl.col(c), zone).alias(c) for c in ("day_first", "month_first"))
            ),
            on="text",
        )
    return table.select(
        pl.when(pl.col(name).dt.year().is_between(*_YEARS)).then(name)
        for name in ("day_first", "month_first")
    )


def _machine_forms(zone: str) -> dict[str, pl.Expr]:
    """The forms that programs write, which are quick to read: a pattern and its parser."""

    def parse(text: pl.Expr, form: str) -> pl.Expr:
        return text.str.to_datetime(form, time_unit="us", strict=False, cache=False)

    iso = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,9})?"
    spaced = _TEXT.str.replace("T", " ", literal=True)
    number = _TEXT.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    # Seconds, milliseconds, microseconds or nanoseconds: whichever gives a year from 1973 to 5138.
    micros = number * 1e6 / pl.lit(1000.0).pow(((number.log10() - 8) / 3).floor())
    serial = ((number - _SPREADSHEET_DAYS_TO_1970) * 86_400).round() * 1e6
    return {
        r"^\w{3} \w{3} \d\d \S{8} [-+]\d{4} \d{4}$": parse(_TEXT.str.slice(4), "%b %d %T %z %Y"),
        iso + r"(Z|[-+]\d\d:?\d\d)$": parse(spaced, "%F %T%.f%#z"),
        iso + "$": _local(parse(spaced, "%F %T%.f"), zone),
        r"^(19|20)\d{12}$": _local(parse(_TEXT, "%Y%m%d%H%M%S"), zone),
        r"^20\d{10}$": _local(parse(_TEXT, "%Y%m%d%H%M"), zone),
        r"^\d{9,19}([.,]\d+)?$|^\d[.,]\d{8,}[eE]\+?(0?9|1\d)$": _from_micros(
            micros
        ).dt.replace_time_zone("UTC"),
        r"^[3-6]\d{4}([.,]\d+)?$": _local(_from_micros(serial), zone),
    }


def _from_micros(micros: pl.Expr) -> pl.Expr:
    return micros.round().cast(pl.Int64, strict=False).cast(pl.Datetime("us"))


def _local(clock: pl.Expr, zone: str) -> pl.Expr:
    def place(time: pl.Expr) -> pl.Expr:
        placed = time.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        return placed.dt.convert_time_zone("UTC")

    # The hour that summer time skips is midnight in some zones, so a bare date can fall in it.
    return pl.coalesce(place(clock), place(clock + pl.duration(hours=1)))


def _in_utc(clock: pl.Expr, zone: str) -> pl.Expr:
    shifted = clock - pl.duration(minutes=pl.col("offset"))
    return pl.coalesce(shifted.dt.replace_time_zone("UTC"), _local(clock, zone))
