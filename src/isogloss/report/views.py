"""The frames that the map offers: where the authors are, their main countries, and the world."""

from typing import Any

import numpy as np
import polars as pl
import shapely

from isogloss.places.atlas import Atlas

_IN_VIEW = 0.93  # of the authors in published regions
_AT_LEAST_IN_VIEW = 0.7  # where that would take the whole world
_IN_COUNTRY_VIEW = 0.98
_WORLD_DEGREES = 110  # a wider view shows the whole world
_COUNTRIES = 12
_CENTRES = 200  # the largest regions, among which the middle of the crowd is sought
WORLD = {"name": "World", "bounds": None}


def map_views(published: pl.DataFrame, shapes: Any, atlas: Atlas) -> list[dict[str, Any]]:
    """Return each view's `name` and `bounds`. The map opens on the first."""
    names = dict(atlas.countries.select("country", "name").rows())
    countries = (
        published.with_row_index()
        .group_by("country")
        .agg("index", pl.sum("authors"))
        .filter(pl.col("index").list.len() >= 3)
        .sort("authors", "country", descending=True)
        .head(_COUNTRIES)
    )
    most = _frame(published, shapes, _IN_VIEW) or _frame(published, shapes, _AT_LEAST_IN_VIEW)
    views = [{"name": "Most of the data", "bounds": most}]
    for country, rows, _ in countries.rows():
        bounds = _frame(published[rows], shapes[rows], _IN_COUNTRY_VIEW)
        if any(bounds == view["bounds"] for view in views):
            continue
        views.append({"name": names.get(country, country), "bounds": bounds})
    framed = [view for view in views if view["bounds"]]
    return [*framed, WORLD] if most else [WORLD, *framed]


def span(view: dict[str, Any]) -> float:
    west, south, east, north = view["bounds"] or (-180, -90, 180, 90)
    return float(max(east - west, north - south))


def _frame(regions: pl.DataFrame, shapes: Any, share: float) -> list[float] | None:
    """Bound the regions nearest the crowd that hold most of it, without their far islands."""
    lat, lon, authors = (regions[name].to_numpy() for name in ("lat", "lon", "authors"))
    apart = np.hypot(lat[:_CENTRES, None] - lat, lon[:_CENTRES, None] - lon)
    away = apart[(apart @ authors).argmin()]
    order = np.argsort(away)
    reach = away[order][np.searchsorted(authors[order].cumsum(), share * authors.sum())]
    near = away <= 1.3 * reach + 3
    parts = [shapely.get_parts(shape) for shape in shapes[near & ~shapely.is_empty(shapes)]]
    mainlands = [each[shapely.area(each) >= 0.3 * shapely.area(each).max()] for each in parts]
    if not mainlands:
        return None
    bounds = [round(float(side), 4) for side in shapely.total_bounds(np.concatenate(mainlands))]
    return bounds if span({"bounds": bounds}) <= _WORLD_DEGREES else None
