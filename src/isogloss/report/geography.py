"""The shapes for the map, fitted to where the authors are."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import shapely
from shapely.geometry import mapping

from isogloss.places.atlas import Atlas

LAND_PATH = Path(__file__).parent / "land.parquet"

_IN_VIEW = 0.93  # of the authors in published regions
_WORLD_DEGREES = 110  # a wider view shows the whole world
_DETAIL = 900  # steps across the view


def geography(totals: pl.DataFrame, atlas: Atlas) -> dict[str, Any] | None:
    """`totals` has each region's `authors`, largest first, and null where they are withheld."""
    regions = totals.join(atlas.regions, on="region", maintain_order="left")
    published = regions.drop_nulls("authors")
    if published.is_empty():
        return None
    shapes = np.array(atlas.outlines(regions["region"].to_list()), dtype=object)
    west, south, east, north = view = _view(published, shapes[: published.height])
    size = max(east - west, north - south)
    is_world = size > _WORLD_DEGREES
    margin = 360 if is_world else size
    window = shapely.box(
        *np.clip(
            [west - margin, south - margin, east + margin, north + margin],
            [-180, -60, -180, -60],
            [180, 85, 180, 85],
        )
    )
    step = (360 if is_world else size) / _DETAIL
    land = shapely.from_wkb(pl.read_parquet(LAND_PATH)["wkb"].to_numpy())
    drawn = zip(regions.iter_rows(named=True), _drawable(shapes, window, step), strict=True)
    return {
        "view": None if is_world else view,
        "land": [shape for shape in _drawable(land, window, step) if shape],
        "regions": [
            {
                "code": row["region"],
                "name": row["name"],
                "centre": [round(row["lon"], 2), round(row["lat"], 2)],
                "shape": shape,
            }
            for row, shape in drawn
            if shape or row["authors"]
        ],
    }


def _view(published: pl.DataFrame, shapes: Any) -> list[float]:
    """Bound the regions nearest the crowd that hold most of it, without their far islands."""
    lat, lon, authors = (published[name].to_numpy() for name in ("lat", "lon", "authors"))
    apart = np.hypot(lat[:, None] - lat, lon[:, None] - lon)
    away = apart[(apart @ authors).argmin()]
    order = np.argsort(away)
    reach = away[order][np.searchsorted(authors[order].cumsum(), _IN_VIEW * authors.sum())]
    parts = [shapely.get_parts(shape) for shape in shapes[away <= 1.3 * reach + 3]]
    mainlands = [each[shapely.area(each) >= 0.3 * shapely.area(each).max()] for each in parts]
    return [round(float(side), 3) for side in shapely.total_bounds(np.concatenate(mainlands))]


def _drawable(shapes: Any, window: Any, step: float) -> list[dict[str, Any] | None]:
    """Return simplified GeoJSON, wound as D3 wants it; None for a shape too small or far to see."""
    parts, owners = shapely.get_parts(
        shapely.clip_by_rect(shapes, *window.bounds), return_index=True
    )
    visible = shapely.area(parts) > 2 * step**2
    # Long sides are cut up, or D3 would bend a border along a parallel into a great circle.
    simple = shapely.segmentize(
        shapely.simplify(parts[visible], step / 2, preserve_topology=False), 3
    )
    digits = int(np.ceil(-np.log10(step))) + 1
    rounded = shapely.orient_polygons(
        shapely.transform(simple, lambda points: points.round(digits)), exterior_cw=True
    )
    polygons: list[list[Any]] = [[] for _ in shapes]
    for owner, polygon in zip(owners[visible], rounded, strict=True):
        polygons[owner] += [
            mapping(part)["coordinates"] for part in shapely.get_parts(polygon) if part
        ]
    return [{"type": "MultiPolygon", "coordinates": rings} if rings else None for rings in polygons]
