"""The data that the page's figures are drawn from."""

from typing import Any

import polars as pl

from isogloss.estimate.calendar import Calendar
from isogloss.estimate.table import ALL, NUMBERS
from isogloss.places.atlas import Atlas
from isogloss.report.geography import geography
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN

_SHORT = {"US": "US", "GB": "UK"}
MAX_CELLS = 60_000  # about 5 MB of the page


def region_names(atlas: Atlas) -> dict[str, str]:
    """Name each region so that none can be mistaken for another, or for a country."""
    countries = atlas.countries.select("country", country_name="name")
    regions = atlas.regions.join(countries, on="country", how="left")
    name, country = (
        pl.col("name"),
        pl.col("country").replace_strict(_SHORT, default=pl.col("country_name")),
    )
    full = (
        pl.when(name == country).then(name).otherwise(pl.concat_str(name, country, separator=", "))
    )
    special = {
        ALL: "All regions",
        UNKNOWN: "No evidence of place",
        ELSEWHERE: "Outside these regions",
    }
    return dict(regions.select("region", full).iter_rows()) | special


def page_data(
    estimates: pl.DataFrame,
    topics: pl.DataFrame,
    calendar: Calendar,
    daily: pl.DataFrame | None,
    names: dict[str, str],
    run: dict[str, Any],
    atlas: Atlas,
) -> dict[str, Any]:
    """A cell that is absent is withheld, or has no data if its period says so.

    `daily` holds the whole collection's figures by day, where it spans too few periods to chart.
    """
    totals = estimates.filter(period=ALL, topic=ALL).sort(
        "authors", descending=True, nulls_last=True, maintain_order=True
    )
    shown = totals.drop_nulls("authors")
    codes = [ALL, *shown["region"].filter(shown["region"] != ALL)]
    periods = [ALL, *calendar.periods["period"]]
    cells = estimates.drop_nulls("authors").select(
        pl.col("region").cast(pl.Enum(codes)).to_physical(),
        pl.col("period").cast(pl.Enum(periods)).to_physical(),
        (pl.col("topic").cast(pl.Int32, strict=False) + 1).fill_null(0),
        *(
            pl.col(name).round(1 if name.startswith(("posts", "authors")) else 3)
            for name in NUMBERS
        ),
    )
    # In a very large table, the smallest regions lose their topics by period.
    is_detail = (pl.col("period") > 0) & (pl.col("topic") > 0)
    ordered = cells.sort(is_detail, "region", maintain_order=True)
    detailed = ordered["region"][MAX_CELLS] if ordered.height > MAX_CELLS else len(codes)
    held_out = run["locator"]["held_out"]
    return {
        "people": run["counts"],
        "periodName": run["settings"]["period"],
        "regions": [{"code": code, "name": names[code]} for code in codes],
        "detailedRegions": detailed,
        "periods": calendar.periods.with_columns(pl.col("start").cast(pl.String)).to_dicts(),
        "days": None if daily is None else daily.select("period", "note", *NUMBERS[1:]).to_dicts(),
        "topics": topics["words"].str.split(" ").to_list(),
        "columns": NUMBERS,
        "cells": cells.filter(~is_detail | (pl.col("region") < detailed)).rows(),
        "map": geography(totals, atlas),
        "calibration": held_out["calibration"] if held_out else [],
    }
