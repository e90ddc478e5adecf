"""Dates as people and spreadsheets write them: 16/03/20 4:05 PM, Mar 16th, 2020, 16. März 2020."""

import polars as pl

# How each month's name starts in English, French, Spanish, Portuguese, Italian, German and Dutch.
_MONTHS = (
    "jan|ene|gen|jän", "feb|f[eé]v", "mar|mär|mrz|mrt|maa", "apr|avr|abr", "may|mai|mag|mei",
    "jun|juin|giu", "jul|juil|lug", "aug|ao[uû]|ago", "sep|set", "o[ck]t|out|ott", "nov",
    "d[eé][cz]|dic",
)  # fmt: skip
# Only abbreviations with one usual meaning.
_ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"aest": 10, "aedt": 11},
}
_CLOCK = (
    r"(?:t|\b)(?<hour>[0-9]{1,2})[:h](?<minute>[0-9]{2})"
    r"(?::(?<second>[0-9]{2})(?<fraction>[.,][0-9]+)?)?\s*(?:(?<half>[ap])\.?m\b\.?)?"
    rf"\s*(?:(?<zone>{'|'.join(_ZONE_HOURS)})\b)?"
    r"(?:\s*(?<sign>[-+])(?<hours>[01]?[0-9]):?(?<minutes>[0-9]{2})?\b)?"
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day|s|rs?)?"
_FILLER = rf"\(.*\)|\b(?:{_WEEKDAY}|at|of|on|de|à|um|uhr)\b|[,·]|\s-\s"
_DIGITS = {chr(zero + n): str(n) for zero in (0x660, 0x6F0) for n in range(10)}
_DAY, _GAP, _YEAR = r"(?<day>[0-9]{1,2})", r"[-/.\s]+", r"(?<year>[0-9]{4}|[0-9]{2})\.?$"
_FORMS = (
    rf"^(?<year>[0-9]{{4}}){_GAP}(?<month>[0-9]{{1,2}}|\pL+){_GAP}{_DAY}\.?$",
    r"^(?<year>[0-9]{4})(?<month>[0-9]{2})(?<day>[0-9]{2})$",
    rf"^{_DAY}[-/.\s]*(?<month>\pL+)[-/.\s]*{_YEAR}",
    rf"^(?<month>\pL+){_GAP}{_DAY}{_GAP}{_YEAR}",
)
_EITHER_ORDER = rf"^{_DAY}{_GAP}(?<month>[0-9]{{1,2}}){_GAP}{_YEAR}"


def parse_written(texts: pl.Series) -> pl.DataFrame:
    """Return `text`, its clock time read `day_first` and `month_first`, and any UTC `offset`."""
    plain = (
        pl.col("text")
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_many(_DIGITS)
        .str.replace_all(r"\p{Cf}", "")
    )
    date = (
        plain.str.replace(_CLOCK, " ")
        .str.replace_all(_FILLER, " ")
        .str.replace(r"([0-9])(?:st|nd|rd|th|er)\b", "$1")
        .str.strip_chars()
    )
    table = texts.to_frame("text").with_columns(clock=plain.str.extract_groups(_CLOCK), date=date)
    either = table["date"].str.extract_groups(_EITHER_ORDER).struct.unnest()
    fixed = [table["date"].str.extract_groups(form).struct.unnest() for form in _FORMS]
    certain = pl.coalesce(_dates(parts) for parts in fixed)
    swapped = either.rename({"day": "month", "month": "day"})
    return table.unnest("clock").select(
        "text",
        day_first=pl.coalesce(certain, _dates(either)) + _time_of_day(),
        month_first=pl.coalesce(certain, _dates(swapped)) + _time_of_day(),
        offset=_offset_minutes(),
    )


def _number(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int64, strict=False)


def _dates(parts: pl.DataFrame) -> pl.Series:
    named = (
        pl.when(pl.col("month").str.contains(f"^(?:{start})")).then(number)
        for number, start in enumerate(_MONTHS, 1)
    )
    year = _number("year")
    year = pl.when(year < 70).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year)
    iso = pl.format("{}-{}-{}", year, pl.coalesce(_number("month"), *named), "day")
    return parts.select(iso.str.to_date("%F", strict=False).cast(pl.Datetime("us"))).to_series()


def _time_of_day() -> pl.Expr:
    hour, minute, second = (_number(name).fill_null(0) for name in ("hour", "minute", "second"))
    fraction = pl.col("fraction").str.slice(1, 6).str.pad_end(6, "0").cast(pl.Int64).fill_null(0)
    half = pl.col("half")
    hours = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    time = pl.duration(hours=hours, minutes=minute, seconds=second, microseconds=fraction)
    return pl.when(hour <= 24, minute < 60, second <= 60).then(time)


def _offset_minutes() -> pl.Expr:
    size = 60 * _number("hours") + _number("minutes").fill_null(0)
    named = 60 * pl.col("zone").replace_strict(_ZONE_HOURS, default=None)
    return pl.coalesce(pl.when(pl.col("sign") == "-").then(-size).otherwise(size), named)
