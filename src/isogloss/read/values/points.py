"""Numbers and points, as tables spell them."""

import polars as pl

from isogloss.read.cells import numbers

_DEGREES = r"""^([NSEW]?)\s*(-?[0-9.]+)\s*[°º]?\s*(?:([0-9.]+)\s*['′’]\s*)?(?:([0-9.]+)\s*["″”]\s*)?([NSEW]?)$"""


def parse_number(cells: pl.Expr) -> pl.Expr:
    """Read a number with a decimal point or comma. Null where it is none."""
    plain = cells.str.strip_chars().str.replace_many({",": ".", "−": "-", "٫": "."})
    return plain.cast(pl.Float64, strict=False).fill_nan(None)


def parse_count(cells: pl.Expr) -> pl.Expr:
    """Read a whole number, with or without thousands separators."""
    grouped = cells.str.contains(r"^[0-9]{1,3}(?:[,.'’\s][0-9]{3})+$")
    digits = pl.when(grouped).then(cells.str.replace_all("[^0-9]", "")).otherwise(cells)
    return parse_number(digits).cast(pl.Int64, strict=False)


def parse_degrees(cells: pl.Expr) -> pl.Expr:
    """Read a latitude or longitude: -73.9, 73,9 W or 73°54'W."""
    number = parse_number(cells)
    spelled = pl.when(number.is_null()).then(cells).str.replace_all(",", ".", literal=True)
    parts = spelled.str.extract_groups(_DEGREES).struct
    degrees, minutes, seconds = (parse_number(parts[at]) for at in (1, 2, 3))
    size = degrees.abs() + minutes.fill_null(0) / 60 + seconds.fill_null(0) / 3600
    return pl.coalesce(number, pl.when(spelled.str.contains("[-SW]")).then(-size).otherwise(size))


def is_point(lat: pl.Expr, lon: pl.Expr) -> pl.Expr:
    """Whether these could be where somebody posted."""
    in_range = (lat.abs() <= 90) & (lon.abs() <= 180)
    unset = (lat == 0) & (lon == 0)
    # Eastern North America, written the wrong way round, lands on the Antarctic ice.
    swapped = (lat < -60) & lon.is_between(5, 62)
    return (in_range & ~unset & ~swapped).fill_null(False)


def parse_points(table: pl.DataFrame, lat: str = "lat", lon: str = "lon") -> pl.DataFrame:
    """Turn two text columns into numbers. Both are null where they make no valid point."""
    table = table.with_columns(parse_degrees(pl.col(name).str.strip_chars()) for name in (lat, lon))
    return table.with_columns(pl.when(is_point(pl.col(lat), pl.col(lon))).then(pl.col(lat, lon)))


def box_centre(box: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    """Latitude and longitude midway between opposite corners of a GeoJSON bbox or polygon."""
    corners = numbers(box).cast(pl.List(pl.Float64), strict=False).list
    opposite = pl.when(corners.len() == 4).then(2).otherwise(4)
    west, south, east, north = (
        corners.get(at, null_on_oob=True) for at in (0, 1, opposite, opposite + 1)
    )
    lon = (west + east) / 2
    across_date_line = (west - east).abs() > 180
    return (south + north) / 2, pl.when(across_date_line).then(lon % 360 - 180).otherwise(lon)
