import numpy as np
import polars as pl
import pytest

from isogloss.errors import IsoglossError
from isogloss.places.atlas import load_atlas
from isogloss.places.geojson import read_areas
from isogloss.places.points import resolve_points
from isogloss.places.profiles import read_profiles

WALES = (-5.5, 51.3, -2.6, 53.5)
NORTH_CHICAGO = (-87.8, 41.9, -87.6, 42.0)


def test_own_areas_take_the_place_of_regions(areas_file):
    atlas = load_atlas(
        areas_file(({"name": "West"}, *WALES), ({"name": "Lakeside"}, *NORTH_CHICAGO))
    )
    assert atlas.regions.select("region", "country").rows() == [("Lakeside", "US"), ("West", "GB")]
    assert atlas.regions["population"][1] == pytest.approx(
        6e6, rel=0.2
    )  # with Liverpool and Bristol
    assert atlas.outlines(["West"])[0].bounds == WALES

    profiles = pl.Series(["Cardiff", "Wales", "Paris, TX", "England"])
    assert read_profiles(profiles, atlas, floor=0.5).select(
        "level", "country", "region"
    ).rows() == [
        ("city", "GB", "West"),
        ("region", "GB", "West"),
        ("city", "US", None),
        ("country", "GB", None),
    ]
    points = resolve_points(np.array([41.92, 41.8]), np.array([-87.65, -87.65]), atlas)
    assert points.select("region", "city").rows() == [("Lakeside", "Chicago"), (None, "Chicago")]


def test_the_smallest_of_overlapping_areas_wins(areas_file):
    areas = read_areas(areas_file(({"name": "a"}, 1, 1, 2, 2), ({"name": "b"}, 0, 0, 9, 9)))
    found = areas.areas_at(np.array([1.5, 5, 20]), np.array([1.5, 5, 20]), reach_km=0)
    assert found["region"].to_list() == ["a", "b", None]


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ({"name": "Isles"}, {"name": "Isles"}, ["Isles"]),
        (
            {"NAME": "Adams", "GEOID": "01"},
            {"NAME": "Adams", "GEOID": "02"},
            ["Adams (01)", "Adams (02)"],
        ),
        ({"FID": 1, "LHB22NM": "North"}, {"FID": 2, "LHB22NM": "South"}, ["North", "South"]),
        ({"kind": "ward", "code": 7}, {"kind": "ward", "code": 8}, ["7", "8"]),
    ],
)
def test_areas_are_named_by_the_best_property(areas_file, first, second, names):
    areas = read_areas(areas_file((first, 0, 0, 1, 1), (second, 2, 2, 3, 3)))
    assert areas.areas["region"].to_list() == names


def test_an_area_may_cross_the_date_line(areas_file):
    areas = read_areas(areas_file(({"name": "Fiji"}, 177, -20, 182, -15)))
    assert areas.holding(np.array([-17.0, -17]), np.array([178.0, -179]), reach_km=0).tolist() == [
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("boxes", "message"),
    [
        ([], "holds no areas"),
        ([({}, *WALES)], "area 1 has no name"),
        ([({"name": "a"}, *WALES), ({"name": " "}, *WALES)], "area 2 has no name"),
        ([({"name": "all"}, *WALES)], "kept for totals"),
        ([({"name": "a"}, 300_000, 180_000, 320_000, 190_000)], "not a longitude and a latitude"),
        ([({"name": "a"}, 1, 1, 1, 2)], "not a polygon"),
        ([({"name": "a"}, "x", 1, 2, 2)], "broken geometry"),
        ([({"name": "a"}, 51.3, -3.5, 53.5, -2.6)], "longitude first"),
    ],
)
def test_unusable_areas_get_one_clear_message(areas_file, boxes, message):
    with pytest.raises(IsoglossError, match=message):
        load_atlas(areas_file(*boxes))


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "cannot be read"), (b"\x00\xff{", "is not GeoJSON"), (b"[1]", "FeatureCollection")],
)
def test_an_unusable_file_gets_one_clear_message(tmp_path, content, message):
    path = tmp_path / "areas.geojson"
    if content:
        path.write_bytes(content)
    with pytest.raises(IsoglossError, match=message):
        load_atlas(path)


def test_a_tilde_is_the_home_folder(areas_file, monkeypatch):
    path = areas_file(({"name": "West"}, *WALES))
    monkeypatch.setenv("HOME", str(path.parent))
    assert load_atlas(f"~/{path.name}").regions.height == 1
