"""Reading a user's own areas from GeoJSON."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import shapely
from shapely.geometry import shape

from isogloss.errors import IsoglossError
from isogloss.places.outlines import Outlines

# These stand for "every region" and "no region" in the estimates.
_RESERVED = {"all", "unknown"}
_CONVERT = "Convert it, for example with: ogr2ogr -f GeoJSON -t_srs EPSG:4326 areas.geojson FILE"


def read_areas(path: Path) -> Outlines:
    """Return the areas by `region`, their name. An area may come as several features."""
    features = [feature for feature in _features(path) if feature.get("geometry") is not None]
    if not features:
        raise IsoglossError(f"{path}: holds no areas. Give a FeatureCollection of polygons.")
    parts: dict[str, list[Any]] = {}
    for name, feature in zip(_names(path, features), features, strict=True):
        if name in _RESERVED:
            raise IsoglossError(f"{path}: the name '{name}' is kept for totals. Rename that area.")
        parts.setdefault(name, []).append(_polygons(path, name, feature["geometry"]))
    names = sorted(parts)
    shapes = np.array([shapely.union_all(parts[name]) for name in names])
    return Outlines(pl.DataFrame({"region": names}), shapes)


def _features(path: Path) -> list[dict[str, Any]]:
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise IsoglossError(
            f"{path}: cannot be read ({error.strerror}). Check --regions."
        ) from error
    except (ValueError, RecursionError) as error:
        raise IsoglossError(f"{path}: is not GeoJSON ({error}). {_CONVERT}") from error
    kind = document.get("type") if isinstance(document, dict) else None
    features = None
    if kind in ("Feature", "FeatureCollection"):
        features = [document] if kind == "Feature" else document.get("features")
    if not isinstance(features, list) or not all(isinstance(each, dict) for each in features):
        raise IsoglossError(f"{path}: is not a GeoJSON FeatureCollection. {_CONVERT}")
    return features


def _names(path: Path, features: list[dict[str, Any]]) -> list[str]:
    labels = [_labels(feature) for feature in features]
    shared = [key for key in labels[0] if all(key in each for each in labels)]
    distinct = [key for key in shared if len({each[key] for each in labels}) == len(labels)]
    # A plain `name` is taken at its word. Any other key must tell the features apart.
    choices = [
        *(key for key in shared if key == "name"),
        *(key for key in distinct if key == "region"),
        *(key for key in distinct if "name" in key or key.endswith("nm")),
        *(key for key in distinct if not labels[0][key].lstrip("-").isdigit()),
        *(key for key in shared if key == "region" or "name" in key),
        *distinct,
    ]
    unnamed = [number for number, each in enumerate(labels, 1) if "name" not in each]
    if not choices or 0 < len(unnamed) < len(labels):
        raise IsoglossError(
            f"{path}: area {unnamed[0]} has no name. Give every feature a `name` property."
        )
    return _told_apart([each[choices[0]] for each in labels], labels)


def _told_apart(names: list[str], labels: list[dict[str, str]]) -> list[str]:
    """Keep two counties called Adams apart. Features that differ in nothing are pieces of one."""
    namesakes: dict[str, list[dict[str, str]]] = {}
    for name, label in zip(names, labels, strict=True):
        namesakes.setdefault(name, []).append(label)
    telling = {
        name: max(
            group[0],
            key=lambda key: (len({each.get(key) for each in group}), not group[0][key].isdigit()),
        )
        for name, group in namesakes.items()
        if any(each != group[0] for each in group)
    }
    return [
        f"{name} ({label.get(telling[name], '')})" if name in telling else name
        for name, label in zip(names, labels, strict=True)
    ]


def _labels(feature: dict[str, Any]) -> dict[str, str]:
    properties = feature.get("properties")
    values = {"id": feature.get("id"), **(properties if isinstance(properties, dict) else {})}
    return {
        key.lower(): str(value).strip()
        for key, value in values.items()
        if type(value) in (str, int) and str(value).strip()
    }


def _polygons(path: Path, name: str, geometry: Any) -> Any:
    try:
        valid = shapely.make_valid(
            shapely.force_2d(shape(geometry)), method="structure", keep_collapsed=False
        )
    except (
        shapely.errors.ShapelyError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise IsoglossError(
            f"{path}: '{name}' has a broken geometry ({error}). Export it again."
        ) from error
    parts = shapely.get_parts(shapely.get_parts(valid))
    outline = shapely.union_all(parts[shapely.area(parts) > 0])
    if outline.is_empty:
        raise IsoglossError(f"{path}: '{name}' is not a polygon. Give areas, not points or lines.")
    west, south, east, north = outline.bounds
    if max(-west, east) > 360 or max(-south, north) > 90.001:
        raise IsoglossError(
            f"{path}: '{name}' reaches ({east:g}, {north:g}), which is not a longitude and a "
            f"latitude in degrees. {_CONVERT}"
        )
    return _within_180(outline) if max(-west, east) > 180 else outline


def _within_180(outline: Any) -> Any:
    turns = [shapely.transform(outline, (np.array([turn, 0])).__add__) for turn in (-360, 0, 360)]
    return shapely.union_all(shapely.intersection(turns, shapely.box(-180, -90, 180, 90)))
