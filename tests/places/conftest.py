import json
from pathlib import Path

import pytest

from isogloss.places.atlas import Atlas, load_atlas


@pytest.fixture(scope="session")
def atlas() -> Atlas:
    return load_atlas()


@pytest.fixture
def areas_file(tmp_path: Path):
    """Write a GeoJSON file of boxes, each given as (properties, west, south, east, north)."""

    def write(*boxes) -> Path:
        features = [
            {
                "type": "Feature",
                "properties": properties,
                "geometry": {
                    "type": "Polygon",
                    "coordinates": [[[w, s], [e, s], [e, n], [w, n], [w, s]]],
                },
            }
            for properties, w, s, e, n in boxes
        ]
        path = tmp_path / "areas.geojson"
        path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        return path

    return write
