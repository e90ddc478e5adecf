"""The shapes for the map, each as detailed as the closest view of it needs."""

from itertools import pairwise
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
_LEAST_VERTEX_BYTES = len("[1.0,2.0],")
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
    """Return each shape's polygons, as finely as they fit."""
    parts, owners = shapely.get_parts(shapes, return_index=True)
    while True:
        polygons, of_part = _drawable(parts, steps[owners])
        if shapely.count_coordinates(polygons) * _LEAST_VERTEX_BYTES <= size:
            drawn: list[list[Any]] = [[] for _ in shapes]
            of_shape = owners[of_part]
            for owner, rings in zip(of_shape, _rings(polygons, steps[of_shape]), strict=True):
                drawn[owner].append(rings)
            if size_of(drawn) <= size:
                return drawn
        steps = steps * 1.6


def _drawable(parts: Any, steps: NDArray[np.float64]) -> tuple[Any, NDArray[np.int64]]:
    """Return the visible polygons, simplified and wound as D3 wants them, and each one's part."""
    simple, of_part = shapely.get_parts(
        shapely.simplify(parts, steps / 2, preserve_topology=False), return_index=True
    )
    visible = shapely.area(simple) > 2 * steps[of_part] ** 2
    # Long sides are cut up, or D3 would bend a border along a parallel into a great circle.
    wound = shapely.orient_polygons(shapely.segmentize(simple[visible], 3), exterior_cw=True)
    return wound, of_part[visible]


def _rings(polygons: Any, steps: NDArray[np.float64]) -> list[list[Any]]:
    """Return each polygon's rings as lists of points, with one digit more than its step needs."""
    if not len(polygons):
        return []
    _, points, (ring_starts, polygon_starts) = shapely.to_ragged_array(polygons)
    scales = np.repeat(10 ** (np.ceil(-np.log10(steps)) + 1), np.diff(ring_starts[polygon_starts]))
    rounded = (np.rint(points * scales[:, None]) / scales[:, None]).tolist()
    rings = [rounded[start:stop] for start, stop in pairwise(ring_starts.tolist())]
    return [rings[start:stop] for start, stop in pairwise(polygon_starts.tolist())]
