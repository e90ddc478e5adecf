"""The shapes for the map, each as detailed as the closest view of it needs."""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from isogloss.places.atlas import Atlas
from isogloss.report.room import size_of
from isogloss.report.views import map_views, span

LAND_PATH = Path(__file__).parent / "land.parquet"

_DETAIL = 900  # steps across a view
_REGION_BYTES = 1_400_000
_LAND_BYTES = 600_000
_ANTARCTIC = -60
_LAND_STEP = 0.01  # degrees; the coasts are drawn no finer


def geography(regions: pl.DataFrame, atlas: Atlas) -> dict[str, Any] | None:
    """Return the `views`, the `land`, and the `polygons` of `all` (none) and then of each region.

    `regions` is largest first. `authors` is null where withheld, and `lat` for what is no place.
    """
    is_place = regions["lat"].is_not_null()
    is_shown = is_place & (regions["authors"] > 0).fill_null(False)
    if not is_shown.any():
        return None
    shapes = np.full(regions.height, shapely.Polygon())
    shapes[is_place.to_numpy()] = atlas.outlines(regions["region"].filter(is_place).to_list())
    views = map_views(regions.filter(is_shown), shapes[is_shown.to_numpy()], atlas)
    land = shapely.from_wkb(pl.read_parquet(LAND_PATH)["wkb"].to_numpy())
    land = land[shapely.bounds(land)[:, 3] > _ANTARCTIC]
    coasts = _within(_LAND_BYTES, land, np.maximum(_steps(land, views), _LAND_STEP))
    return {
        "views": views,
        "land": [polygon for shape in coasts for polygon in shape],
        "polygons": [[], *_within(_REGION_BYTES, shapes, _steps(shapes, views))],
    }


def _steps(shapes: Any, views: list[dict[str, Any]]) -> NDArray[np.float64]:
    """Return the degrees that one step spans in the closest view that shows each shape."""
    spans = np.full(len(shapes), 360.0)
    for view in views:
        if view["bounds"]:
            frame = shapely.box(*view["bounds"]).buffer(span(view) / 3, join_style="mitre")
            seen = shapely.intersects(shapely.envelope(shapes), frame)
            spans[seen] = np.minimum(spans[seen], span(view))
    return np.asarray(np.maximum(spans / _DETAIL, 1e-5))


def _within(size: int, shapes: Any, steps: NDArray[np.float64]) -> list[list[Any]]:
    attempts = (_drawable(shapes, steps * 1.6**coarser) for coarser in count())
    return next(drawn for drawn in attempts if size_of(drawn) <= size)


def _drawable(shapes: Any, steps: NDArray[np.float64]) -> list[list[Any]]:
    """Return each shape's visible polygons, simplified, and wound as D3 wants them."""
    parts, owners = shapely.get_parts(shapes, return_index=True)
    simple, pieces = shapely.get_parts(
        shapely.simplify(parts, steps[owners] / 2, preserve_topology=False), return_index=True
    )
    owners = owners[pieces]
    visible = shapely.area(simple) > 2 * steps[owners] ** 2
    # Long sides are cut up, or D3 would bend a border along a parallel into a great circle.
    wound = shapely.orient_polygons(shapely.segmentize(simple[visible], 3), exterior_cw=True)
    polygons: list[list[Any]] = [[] for _ in shapes]
    for owner, polygon in zip(owners[visible], wound, strict=True):
        digits = int(np.ceil(-np.log10(steps[owner]))) + 1
        rings = shapely.get_rings(polygon)
        polygons[owner].append([shapely.get_coordinates(r).round(digits).tolist() for r in rings])
    return polygons
