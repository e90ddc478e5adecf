"""Coordinates written in a profile field, as older phone apps left them."""

import polars as pl


def _angle(axis: str, signs: str) -> str:
    return (
        rf"(?:\b(?<{axis}_lead>[{signs}]) ?)?"
        rf"(?<{axis}>[-−+]?[0-9]{{1,3}}(?:\.[0-9]+)?) ?[°º]? ?"
        rf"(?:(?<{axis}_minutes>[0-9]{{1,2}}(?:\.[0-9]+)?) ?['′’] ?)?"
        rf"(?:(?<{axis}_seconds>[0-9]{{1,2}}(?:\.[0-9]+)?) ?(?:[\"″”]|'') ?)?"
        rf"(?<{axis}_side>[{signs}]\b)?"
    )


_PAIR = rf"(?:^|[^0-9.\-−NS]){_angle('lat', 'NS')}[,;/ ]+{_angle('lon', 'EW')}(?:$|[^0-9.])"
# Dates and scores also come as two numbers. These are the marks of a real position.
_SURE = (
    r"[0-9]\.[0-9]{3,}[^0-9]{1,6}[0-9]+\.[0-9]{3}|[0-9]\.[0-9]+, ?[-−][0-9]+\.[0-9]"
    r"|[0-9°º'′’\"″”] ?[NS]\b.*[0-9°º'′’\"″”] ?[EW]\b"
    r"|\b[NS] ?[0-9.]+[°º].*\b[EW] ?[0-9.]+[°º]"
    r"|^(\S+: ?)?[-−]?[0-9]+\.[0-9]+, ?[0-9]+\.[0-9]+$"
)


def written_points(strings: pl.Series) -> pl.DataFrame:
    """Return `row`, `lat` and `lon` for each string that holds a position."""
    text = pl.col("text")
    rows = strings.to_frame("text").with_row_index("row").filter(text.str.contains("[0-9][.°º]"))
    rows = rows.filter(text.str.contains(_SURE))
    parts = rows.select("row", text.str.extract_groups(_PAIR)).unnest("text")
    return parts.select("row", lat=_degrees("lat"), lon=_degrees("lon")).drop_nulls()


def _degrees(axis: str) -> pl.Expr:
    minutes, seconds = (
        pl.col(f"{axis}_{part}").cast(pl.Float64).fill_null(0) for part in ("minutes", "seconds")
    )
    size = pl.col(axis).str.strip_chars("-−+").cast(pl.Float64) + minutes / 60 + seconds / 3600
    side = pl.coalesce(f"{axis}_lead", f"{axis}_side")
    negative = pl.col(axis).str.contains("^[-−]") | side.is_in(["S", "W"])
    return pl.when(negative).then(-size).otherwise(size)
