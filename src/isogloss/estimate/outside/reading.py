"""A user's own series, such as cases by region and date."""

from os import PathLike

import polars as pl

from isogloss.errors import IsoglossError, check_choice, warn
from isogloss.estimate.outside.cells import dates, numbers
from isogloss.estimate.outside.regions import possible_codes
from isogloss.estimate.rows import ALL
from isogloss.places.atlas import Atlas
from isogloss.read import Source, read_table
from isogloss.read.cells import key
from isogloss.read.options import DATE_ORDERS

# The first name that a table has wins.
_HEADERS = {
    "region": "region state province province_state area area_name location place country "
    "iso_code code",
    "date": "date day period week month time report_date",
    "value": "value",
}
_MIN_CUMULATIVE = 10  # readings


def read_outside(source: Source, atlas: Atlas, *, date_order: str | None = None) -> pl.DataFrame:
    """Return `place` as written, its possible `codes`, `date`, `value`, and the values' `name`."""
    if date_order is not None:
        check_choice("--date-order", date_order, DATE_ORDERS)
    file = f"--compare {source}" if isinstance(source, str | PathLike) else "--compare"
    table = read_table(source)
    columns = _columns(table.columns, file)
    table = table.filter(~pl.col(columns["date"]).str.contains("(?i)^(grand )?totals?:?$"))
    place = pl.col(columns["region"]) if "region" in columns else pl.lit(ALL)
    rows = table.select(
        place=place,
        date=dates(table[columns["date"]], date_order, file),
        value=numbers(table[columns["value"]], file),
    ).drop_nulls("value")
    if not rows.height:
        raise IsoglossError(f"{file}: no row has both a date and a value. Check the file.")
    if rows["place"].has_nulls():
        raise IsoglossError(
            f"{file}: the row for {rows.filter(pl.col('place').is_null())['date'][0]} has no "
            "region. Fill in every row's, with all for the whole collection."
        )
    known = possible_codes(rows["place"], atlas)
    _check_places(rows.join(known, on="place", how="anti")["place"], bool(known.height), file)
    # Texas and US-TX are one series.
    rows = rows.join(known, on="place").with_columns(pl.min("place").over("codes"))
    rows = rows.unique().sort("place", "date")
    _check_readings(rows, file)
    return rows.select("place", "codes", "date", "value", name=pl.lit(columns["value"]))


def _columns(headers: list[str], file: str) -> dict[str, str]:
    by_key, columns = {key(header): header for header in headers}, {}
    for field, names in _HEADERS.items():
        if found := [by_key[key(name)] for name in names.split() if key(name) in by_key]:
            columns[field] = found[0]
    others = [header for header in headers if header not in columns.values()]
    if "value" not in columns and len(others) == 1:
        columns["value"] = others.pop()
    # With no region, another column could be the regions under a name that is not known here.
    if not {"date", "value"} <= columns.keys() or (others and "region" not in columns):
        raise IsoglossError(
            f"{file}: has the columns {', '.join(headers[:20])}. Name three of them region, date "
            "and value."
        )
    return columns


def _check_places(unknown: pl.Series, any_known: bool, file: str) -> None:
    names = unknown.unique().sort()
    shown = ", ".join(names.str.head(40).head(3)) + (", ..." if len(names) > 3 else "")
    fault = f"{file}: no region or country is called {shown}."
    if not any_known:
        raise IsoglossError(f"{fault} Give codes such as US-TX or US, names, or all.")
    if len(names):
        warn(f"{fault} Their {len(unknown):,} rows are left out.")


def _check_readings(rows: pl.DataFrame, file: str) -> None:
    repeated = rows.filter(pl.struct("place", "date").is_duplicated())
    if repeated.height:
        raise IsoglossError(
            f"{file}: {repeated['place'][0]:.40} has several values for {repeated['date'][0]}. "
            "Add them up, or keep one."
        )
    step = pl.col("value").diff()
    running = (pl.len() >= _MIN_CUMULATIVE) & (step >= 0).all() & ((step > 0).mean() > 0.5)
    if rows.group_by("place").agg(running=running)["running"].all():
        warn(
            f"{file}: the values never fall, as if they were running totals. They are compared as "
            "given; to compare new cases, give each date's increase."
        )
