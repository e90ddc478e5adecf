"""Alerts, the outside series, dialects and capitals, as the page holds them."""

from typing import Any

import polars as pl

from isogloss.estimate.results import Results
from isogloss.estimate.rows import ALL
from isogloss.report.cells import Axes, rounded
from isogloss.report.changes import ranked_alerts
from isogloss.report.claims import FALSE_DISCOVERIES
from isogloss.report.names import DIALECTS, Names, shown
from isogloss.report.room import Room


def alerts(results: Results, axes: Axes, room: Room) -> list[dict[str, Any]]:
    if results.alerts is None:
        return []
    rows = axes.number(ranked_alerts(results.alerts, results.estimates))
    kept = rows.select(
        "region", "period", "topic", "kind", pl.col("value", "expected", "q").round(4)
    )
    return room.take(kept.iter_rows(named=True), 0.03, "the {} clearest alerts only")


def outside(results: Results, names: Names, axes: Axes, room: Room) -> dict[str, Any] | None:
    """A series has the number of its `region`, or None if it is a country's."""
    table, correlations = results.outside, results.correlations
    if table is None or table.is_empty():
        return None
    numbers = {code: number for number, code in enumerate(axes.region)}

    def series(code: str) -> dict[str, Any]:
        readings = table.filter(region=code).select("period", pl.col("value").round_sig_figs(4))
        values = dict(readings.rows())
        return {
            "region": numbers.get(code),
            "place": names.regions[code],
            "values": [values.get(period) for period in axes.period[1:]],
            "lags": [] if correlations is None else _lags(correlations.filter(region=code)),
        }

    codes = sorted(set(table["region"]), key=lambda code: (numbers.get(code, len(numbers)), code))
    kept = room.take(map(series, codes), 0.08, "the outside series for {} regions only")
    return {"name": shown(table["name"][0], 40), "series": kept}


def _lags(correlations: pl.DataFrame) -> list[dict[str, Any]]:
    numbers = pl.col("correlation", "low", "high").cast(pl.Float64).fill_nan(None).round(2)
    clear = pl.col("q") <= FALSE_DISCOVERIES
    return correlations.select("measure", "lag", "periods", "q", numbers, clear=clear).to_dicts()


def dialects(table: pl.DataFrame | None, axes: Axes, room: Room) -> dict[str, Any] | None:
    if table is None or table.drop_nulls("share").is_empty():
        return None
    found = set(table["dialect"])
    codes = [*(code for code in DIALECTS if code in found), *sorted(found - set(DIALECTS))]
    value, low, high = rounded(table, ["share", "share_low", "share_high"])
    dialect = pl.col("dialect").cast(pl.String).cast(pl.Enum(codes)).to_physical()
    shares = axes.number(table.drop_nulls("share")).select(
        "region", dialect, value=value, low=low, high=high
    )
    groups = (each.to_dicts() for each in shares.sort("region", "dialect").partition_by("region"))
    return {
        "names": [DIALECTS.get(code) or shown(code, 30) for code in codes],
        "shares": room.take(groups, 0.05, "dialects for {} regions only"),
    }


def capitals(
    table: pl.DataFrame | None, columns: list[str], axes: Axes, room: Room
) -> list[dict[str, Any]]:
    """Return each capital that is published, with its `rows` of numbers by period."""
    if table is None:
        return []
    published = table.drop_nulls("authors")
    has_total = published.filter(pl.col("authors") > 0, period=ALL)
    cities = axes.number(published.join(has_total, on=["region", "city"], how="semi"))
    entries = (
        {
            "region": city["region"][0],
            "city": shown(city["city"][0]),
            "rows": {
                row[0]: row[1:] for row in city.select("period", *rounded(city, columns)).rows()
            },
        }
        for city in cities.sort("region", "city", "period").partition_by("region", "city")
    )
    return room.take(entries, 0.1, "the capitals of {} regions only")
