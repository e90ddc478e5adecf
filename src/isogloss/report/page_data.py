"""The data that the page's figures are drawn from. It comes from published tables only."""

from typing import Any

import polars as pl

from isogloss.estimate.results import Results
from isogloss.estimate.rows import ALL
from isogloss.places.atlas import Atlas
from isogloss.report import side_tables, word_lists
from isogloss.report.cells import Axes, largest_first, number_columns, page_cells, rounded
from isogloss.report.geography import geography
from isogloss.report.names import Names, shown
from isogloss.report.room import Room

DATA_BYTES = 9_000_000  # scripts and prose take under 800,000 more


def page_data(results: Results, names: Names, atlas: Atlas) -> tuple[dict[str, Any], list[str]]:
    """Return the data, and a phrase for each part of it that had to be cut short."""
    room, run, columns = Room(DATA_BYTES), results.run, number_columns(results.estimates)
    totals = largest_first(results.estimates).join(
        atlas.regions, on="region", how="left", maintain_order="left"
    )
    listed = (_region(row, names) for row in totals.iter_rows(named=True))
    regions = room.take(listed, 0.07, "the {} largest regions only")
    totals = totals.head(len(regions))
    dated = results.calendar.periods.select("period", pl.col("start").cast(pl.String), "note")
    periods = room.take(dated.reverse().to_dicts(), 0.04, "the last {} periods only")[::-1]
    axes = Axes(
        [ALL, *totals["region"]], [ALL, *(each["period"] for each in periods)], [*names.topics]
    )
    held_out = run["locator"]["held_out"]
    fixed = {
        "synthetic": run["synthetic"],
        "hasOwnAreas": bool(run["settings"].get("regions")),
        "totalsPeriod": run.get("totals_period"),
        "people": run["counts"],
        "unit": names.unit,
        "columns": columns,
        "topics": word_lists.topics(results.topics, names),
        "days": _days(results.daily, columns),
        "map": geography(totals, atlas),
        "calibration": held_out["calibration"] if held_out else [],
    }
    data = {
        "regions": [{"code": ALL, "name": names.regions[ALL], "published": True}, *regions],
        "periods": periods,
        **room.spend(fixed),
        "alerts": side_tables.alerts(results, axes, room),
        "outside": side_tables.outside(results, names, axes, room),
        "dialects": side_tables.dialects(results.dialects, axes, room),
        "capitals": side_tables.capitals(results.capitals, columns, axes, room),
        "topicWords": word_lists.topic_words(results, room),
        "topicHistory": word_lists.topic_history(results.topic_history, axes, room),
        **word_lists.region_words(results.region_words, axes, room),
        **page_cells(results.estimates, axes, room),
    }
    return data, room.omissions


def _region(row: dict[str, Any], names: Names) -> dict[str, Any]:
    return {
        "code": shown(row["region"], 200),
        "name": names.regions[row["region"]],
        "published": row["authors"] is not None,
        "centre": None if row["lon"] is None else [round(row["lon"], 3), round(row["lat"], 3)],
    }


def _days(daily: pl.DataFrame | None, columns: list[str]) -> list[dict[str, Any]] | None:
    if daily is None:
        return None
    return daily.select("period", "note", row=pl.concat_list(rounded(daily, columns))).to_dicts()
