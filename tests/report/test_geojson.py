import json

import polars as pl
import pytest
import shapely

from isogloss import IsoglossError
from isogloss.places.atlas import load_atlas
from isogloss.report import regions_geojson


def test_each_region_has_its_outline_and_its_row(made_up):
    results = made_up({("US-TX", "2024-W11", "1"): {"authors": 42.0}}, regions=["US-TX", "unknown"])
    small = pl.DataFrame({"region": "US-AR", "period": "all", "topic": "all", "note": "withheld"})
    results = made_up(estimates=pl.concat([results.estimates, small], how="diagonal"))
    found = json.loads(json.dumps(regions_geojson(results, load_atlas(), "2024-W11", 1)))
    texas, arkansas = found["features"]
    assert (texas["properties"]["name"], texas["properties"]["authors"]) == ("Texas", 42)
    assert shapely.geometry.shape(texas["geometry"]).contains(shapely.Point(-97.7, 30.3))
    assert (arkansas["properties"]["note"], arkansas["properties"]["authors"]) == ("withheld", None)


def test_an_unknown_period_is_refused(made_up):
    with pytest.raises(IsoglossError, match=r"2024-W09: not known\. Choose from all, 2024-W10"):
        regions_geojson(made_up(), load_atlas(), period="2024-W09")
