"""Any other table, by the names that its columns usually have."""

from collections.abc import Mapping

import polars as pl

from isogloss.read.cells import NESTED, cell, filled, has, numbers, value
from isogloss.read.formats.format import LOOSE_PAIR, Format, outcome, true_if
from isogloss.read.formats.usual_names import FIELDS, POINT_FIELDS, headers_for, usual_names
from isogloss.read.values.plain_text import without_tags

_WHOLE_TEXT = (
    *("retweeted_status.extended_tweet.full_text", "retweeted_status.full_text"),
    *("retweeted_status.text", "extended_tweet.full_text", "full_text", "text"),
)
# What R, pandas and databases write for a missing value.
_MISSING = ["NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "NaT", "\\N", "[]"]


def plain_table(named: Mapping[str, str], needs: str) -> Format:
    cells = {
        field: pl.coalesce(*map(cell, usual_names(field, named)), pl.lit(None, pl.String))
        for field in (*FIELDS, *named)
    }
    columns = {field: _known(cells[field]) for field in cells if field not in POINT_FIELDS}
    text = filled(cells["text"])
    text = text if "text" in named else pl.coalesce(value(*_WHOLE_TEXT), text)
    reposted = value("retweeted_status.text", "retweeted_status.full_text")
    # A list of objects names its handles in its own way, so the text is the better source.
    lists_handles = cells["mentions"].str.contains(r"^[^{]*[A-Za-z][^{]*$")
    label = pl.coalesce(columns[field] for field in ("id", "author", "created_at"))
    faults = {
        "the text is a list or an object": text.is_null() & cells["text"].str.starts_with(NESTED),
        "a row of totals": text.is_null() & label.str.contains("(?i)^(grand )?(totals?|sum):?$"),
    }
    columns |= {
        "text": without_tags(text),
        "created_at": _with_time(columns["created_at"]),
        # NA is Namibia here.
        "place_country": filled(cells["place_country"]),
        "mentions": pl.when(lists_handles, ~cells["mentions"].is_in(_MISSING)).then(
            cells["mentions"]
        ),
        "is_repost": pl.coalesce(true_if(reposted.is_not_null()), columns["is_repost"]),
        **_point(cells),
        **outcome("rejected", faults),
    }
    return Format("table", has(*headers_for(needs, named)), columns)


def _known(cells: pl.Expr) -> pl.Expr:
    return pl.when(~cells.is_in(["", *_MISSING]), ~cells.str.starts_with(NESTED)).then(cells)


def _with_time(date: pl.Expr) -> pl.Expr:
    """Join a date to the time of day that some tables keep in a column of its own."""
    clock = cell("time").str.replace(r"^1899-12-3[01] ", "")
    day = date.str.strip_suffix(" 00:00:00")
    apart = clock.str.contains(r"^[0-9]{1,2}:[0-9]{2}") & ~day.str.contains(r":|^[0-9]{9,}$")
    return pl.when(apart).then(day + " " + clock).otherwise(date)


def _point(cells: Mapping[str, pl.Expr]) -> dict[str, pl.Expr]:
    pair = cells["pair"]
    # GeoJSON and WKT put longitude first. A bare pair could be either way round.
    lon_first = pair.str.contains(rf"^{NESTED}?\[|(?i:point|lo?ng?.*lat)")
    bare = ~lon_first & ~pair.str.contains("(?i-u:lat)")
    ordered = pl.coalesce(
        _two(numbers(cells["lon_lat"]).list.reverse()),
        _two(numbers(cells["lat_lon"])),
        _two(pl.when(lon_first).then(numbers(pair).list.reverse()).when(~bare).then(numbers(pair))),
    )
    loose = _two(numbers(pl.when(bare).then(pair)))
    both = pl.coalesce(ordered, loose).list
    lat, lon = _known(cells["lat"]), _known(cells["lon"])
    return {
        "lat": pl.coalesce(lat, both.first()),
        "lon": pl.coalesce(lon, both.last()),
        LOOSE_PAIR: true_if(lat.is_null() & ordered.is_null() & loose.is_not_null()),
    }


def _two(found: pl.Expr) -> pl.Expr:
    # More numbers than two are a box or a shape, whose corner is no point.
    return pl.when(found.list.len() == 2).then(found)
