"""Numbers and points, as tables spell them."""

import polars as pl

from isogloss.read.cells import numbers
from isogloss.read.values.sparse import patch

_MARKS = {",": ".", "٫": ".", "−": "-", "–": "-", "′′": '"'}
_SIZE = r"([0-9.]+)\s*"
_DEGREES = rf"""^[NSEW]?\s*-?{_SIZE}[°o]?\s*(?:{_SIZE}['′’]\s*)?(?:{_SIZE}["″”]\s*)?[NSEW]?$"""


def parse_number(cells: pl.Series) -> pl.Series:
    """Read numbers with a decimal point or comma. Null where a cell holds none."""
    plain = _floats(cells)
    unread = plain.is_null() & cells.is_not_null()
    return patch(plain, unread, cells, lambda rest: _floats(_plain_marks(rest))).fill_nan(None)


def parse_count(cells: pl.Series) -> pl.Series:
    """Read whole numbers, with or without thousands separators."""

    def spelled(rest: pl.Series) -> pl.Series:
        grouped = rest.str.contains(r"^[0-9]{1,3}(?:[,.'’\s][0-9]{3})+$")
        digits = rest.str.replace_all("[^0-9]", "").zip_with(grouped, rest)
        return parse_number(digits).cast(pl.Int64, strict=False)

    plain = cells.cast(pl.Int64, strict=False)
    return patch(plain, plain.is_null() & cells.is_not_null(), cells, spelled)


def parse_degrees(cells: pl.Series) -> pl.Series:
    """Read latitudes or longitudes: -73.9, 73,9 W or 73°54'W."""

    def spelled(rest: pl.Series) -> pl.Series:
        rest = _plain_marks(rest)
        degrees, minutes, seconds = map(_floats, rest.str.extract_groups(_DEGREES).struct.unnest())
        size = degrees + minutes.fill_null(0) / 60 + seconds.fill_null(0) / 3600
        return (-size).zip_with(rest.str.contains("[-SW]"), size)

    plain = parse_number(cells)
    return patch(plain, plain.is_null() & cells.is_not_null(), cells, spelled)


def is_point(lat: pl.Expr, lon: pl.Expr) -> pl.Expr:
    """Whether these could be where somebody posted."""
    in_range = (lat.abs() <= 90) & (lon.abs() <= 180)
    unset = (lat == 0) & (lon == 0)
    # Eastern North America, written the wrong way round, lands on the Antarctic ice.
    swapped = (lat < -60) & lon.is_between(5, 62)
    return (in_range & ~unset & ~swapped).fill_null(False)


def parse_points(table: pl.DataFrame, lat: str = "lat", lon: str = "lon") -> pl.DataFrame:
    """Turn two text columns into numbers. Both are null where they make no valid point."""
    table = table.with_columns(parse_degrees(table[name]) for name in (lat, lon))
    return table.with_columns(pl.when(is_point(pl.col(lat), pl.col(lon))).then(pl.col(lat, lon)))


def box_centres(boxes: pl.Series) -> pl.DataFrame:
    """Return `lat` and `lon` midway between the sides of each GeoJSON bbox or polygon."""
    corners = pl.col("corners").list
    lons, lats = (corners.gather_every(2, offset).list for offset in (0, 1))
    lon = (lons.min() + lons.max()) / 2
    across_date_line = lons.max() - lons.min() > 180
    # Many posts share a place.
    distinct = boxes.drop_nulls().unique().to_frame("box")
    centres = distinct.with_columns(
        corners=numbers(pl.col("box")).cast(pl.List(pl.Float64))
    ).select(
        "box",
        lat=((lats.min() + lats.max()) / 2).round(7),
        lon=pl.when(across_date_line).then(lon % 360 - 180).otherwise(lon).round(7),
    )
    return boxes.to_frame("box").join(centres, on="box", how="left", maintain_order="left")


def _floats(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.Float64, strict=False)


def _plain_marks(cells: pl.Series) -> pl.Series:
    plain = cells.str.normalize("NFKC").str.strip_chars().str.replace_many(_MARKS)
    # Accounting formats write a negative number as (74.01) or 74.01-.
    return plain.str.replace(r"^\(([0-9.]+)\)$|^([0-9.]+)-$", "-$1$2")
