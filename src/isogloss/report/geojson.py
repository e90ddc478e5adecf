"""The regions and their published figures, for a GIS."""

import json
from typing import Any

import polars as pl
import shapely

from isogloss.errors import check_choice
from isogloss.estimate.results import Results
from isogloss.estimate.rows import ALL
from isogloss.places.atlas import Atlas


def regions_geojson(
    results: Results, atlas: Atlas, period: str = ALL, topic: int | str = ALL
) -> dict[str, Any]:
    """Return a FeatureCollection. A region's properties are its `name` and row of estimates.csv.

    A region with too few authors in all is withheld in every period and topic.
    """
    estimates, topic = results.estimates, str(topic)
    for key, value in (("period", period), ("topic", topic)):
        check_choice(key, value, estimates[key].unique(maintain_order=True).to_list())
    rows = (
        estimates.filter(period=ALL, topic=ALL)
        .join(atlas.regions, on="region", maintain_order="left")
        .select("region", "name", period=pl.lit(period), topic=pl.lit(topic))
        .join(
            estimates.with_columns(listed=True),
            on=["region", "period", "topic"],
            how="left",
            maintain_order="left",
        )
        .with_columns(note=pl.when("listed").then("note").otherwise(pl.lit("withheld")))
        .drop("listed")
    )
    shapes = shapely.orient_polygons(atlas.outlines(rows["region"].to_list()))
    features = [
        {
            "type": "Feature",
            "id": row["region"],
            "properties": row,
            "geometry": None if shape.is_empty else json.loads(shapely.to_geojson(shape)),
        }
        for row, shape in zip(rows.iter_rows(named=True), shapes, strict=True)
    ]
    return {"type": "FeatureCollection", "features": features}
