"""Boundaries: how they are stored, and which one holds a point."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from isogloss.places.distance import KM_PER_DEGREE, Floats

STEPS_PER_DEGREE = 1000
_CELLS_PER_DEGREE = 2
# A prepared polygon builds its index on first use, which is not safe from two threads.
_prepared_in_use = Lock()

Shapes = NDArray[Any]


class Outlines:
    """Areas as polygons in (lon, lat). `areas` has a `country` and a `region` for each shape."""

    def __init__(self, areas: pl.DataFrame, shapes: Shapes) -> None:
        self.areas = areas
        self.shapes = shapes

    @classmethod
    def read(cls, path: Path) -> "Outlines":
        rings = pl.read_parquet(path)
        steps = rings.select(pl.col("lon", "lat").explode().cum_sum()).to_numpy()
        ring_starts = np.concatenate([[0], rings["lon"].list.len().cum_sum()]).astype(np.int64)
        shells = rings.filter("shell")
        first_shells = shells.select(pl.struct("country", "region").is_first_distinct()).to_series()
        shapes = shapely.from_ragged_array(
            shapely.GeometryType.MULTIPOLYGON,
            np.ascontiguousarray(steps / STEPS_PER_DEGREE),
            (ring_starts, _starts(rings["shell"]), _starts(first_shells)),
        )
        return cls(shells.filter(first_shells).select("country", "region"), shapes)

    def write(self, path: Path) -> None:
        """Store a row per ring, with each vertex as a whole-number step from the one before."""
        _, vertices, (ring_starts, part_starts, area_starts) = shapely.to_ragged_array(self.shapes)
        steps = np.diff(np.round(vertices * STEPS_PER_DEGREE).astype(np.int32), axis=0, prepend=0)
        ring = np.arange(len(ring_starts) - 1)
        rings = (
            pl.DataFrame(steps.astype(np.int32), schema=["lon", "lat"], orient="row")
            .group_by(ring=pl.Series(np.repeat(ring, np.diff(ring_starts))), maintain_order=True)
            .agg("lon", "lat")
            .select("lon", "lat", shell=pl.Series(np.isin(ring, part_starts)))
        )
        area = np.repeat(np.arange(len(self.shapes)), np.diff(part_starts[area_starts]))
        self.areas[area].hstack(rings).write_parquet(path, compression_level=19)

    def of(self, column: str, codes: Sequence[str]) -> list[Any]:
        """Return one shape per country or region code. It is empty for a code that is not known."""
        rows = dict(self.areas.with_row_index().group_by(column).agg("index").rows())
        groups = (self.shapes[rows.get(code, [])] for code in codes)
        return [each[0] if len(each) == 1 else shapely.union_all(each) for each in groups]

    def areas_at(self, lat: Floats, lon: Floats, *, reach_km: float) -> pl.DataFrame:
        """Return the row of `areas` for each point, with nulls where none is within reach."""
        found = pl.Series(self.holding(lat, lon, reach_km=reach_km))
        return self.areas.select(pl.all().gather(found.cast(pl.UInt32, strict=False)))

    def holding(self, lat: Floats, lon: Floats, *, reach_km: float) -> NDArray[np.int64]:
        """Return the area of each point, shape (points,): the nearest within reach, or else -1."""
        found = np.full(len(lat), -1, dtype=np.int64)
        tree, area_of_part, sizes = self._parts
        points, parts = self._parts_in_cell(lat, lon)
        with _prepared_in_use:
            inside = shapely.intersects_xy(tree.geometries[parts], lon[points], lat[points])
        # Where areas overlap, the smallest is written last and so wins.
        order = np.argsort(-sizes[parts[inside]], kind="stable")
        found[points[inside][order]] = area_of_part[parts[inside][order]]
        outside = np.flatnonzero(found < 0)
        if reach_km and len(outside):
            points, parts = tree.query_nearest(
                shapely.points(lon[outside], lat[outside]),
                max_distance=reach_km / KM_PER_DEGREE,
                all_matches=False,
            )
            found[outside[points]] = area_of_part[parts]
        return found

    @cached_property
    def _parts(self) -> tuple[shapely.STRtree, NDArray[np.int64], Floats]:
        parts, area_of_part = shapely.get_parts(self.shapes, return_index=True)
        shapely.prepare(parts)
        return shapely.STRtree(parts), area_of_part, shapely.area(parts)

    def _parts_in_cell(self, lat: Floats, lon: Floats) -> tuple[NDArray[Any], NDArray[Any]]:
        # Asking the tree once per grid cell spares making a geometry for every point.
        points = pl.DataFrame({"x": lon, "y": lat}).select((pl.all() * _CELLS_PER_DEGREE).floor())
        cells = points.unique(maintain_order=True)
        x, y = cells.to_numpy().T
        cell, part = self._parts[0].query(
            shapely.box(*np.array([x, y, x + 1, y + 1]) / _CELLS_PER_DEGREE)
        )
        pairs = points.with_row_index("point").join(
            cells[cell].with_columns(part=part), on=["x", "y"], maintain_order="left_right"
        )
        return pairs["point"].to_numpy(), pairs["part"].to_numpy()


def _starts(is_first: pl.Series) -> NDArray[np.int64]:
    return np.append(np.flatnonzero(is_first.to_numpy()), len(is_first))
