import numpy as np
import polars as pl
import pytest

from isogloss.places.points import resolve_points
from isogloss.places.readings import READING_SCHEMA


@pytest.mark.parametrize(
    ("lat", "lon", "region", "city"),
    [
        (42.317, -83.039, "CA-ON", "Windsor"),
        (42.331, -83.046, "US-MI", "Detroit"),
        (38.627, -90.19, "US-MO", "St. Louis"),
        (31.738, -106.487, "MX-CHH", "Ciudad Juárez"),
        (39.5, -117.9, "US-NV", None),
        (-33.893, 151.29, "AU-NSW", "Sydney"),  # in the surf
        (51.46, -0.11, "GB-ENG", "London"),  # a neighbourhood that the atlas also lists
        (40.744, -74.032, "US-NJ", "Hoboken"),  # nearer to Manhattan than Brooklyn is
        (-1.29, 36.82, "KE-30", "Nairobi"),
    ],
)
def test_a_point_gets_its_region_and_town(atlas, lat, lon, region, city):
    found = resolve_points(np.array([lat]), np.array([lon]), atlas)
    assert found.select("region", "city", "weight").rows() == [(region, city, 1.0)]
    assert found["level"].item() == ("city" if city else "region")


def test_the_answer_is_a_centre_and_not_the_point(atlas):
    found = resolve_points(np.array([39.5]), np.array([-117.9]), atlas)
    assert found.select("lat", "lon").equals(
        atlas.regions.filter(region="US-NV").select("lat", "lon")
    )


def test_missing_impossible_and_open_sea_points_are_left_out(atlas):
    lat = pl.Series([None, float("nan"), 95.0, 0.0, 48.86, 48.86])
    lon = pl.Series([2.0, 2.0, 2.0, 0.0, 2.35, 2.35])
    assert resolve_points(lat, lon, atlas)["row"].to_list() == [4, 5]
    for rows in (0, 4):
        assert resolve_points(lat[:rows], lon[:rows], atlas).schema == READING_SCHEMA
