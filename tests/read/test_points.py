import pytest


def points(result):
    return result.table.select("lat", "lon").rows()


def test_impossible_points_are_dropped_and_counted(read):
    bad = ["0,0", "-122.4,37.8", "-74.0,40.7", "10,200", "north,4", "52.4,", "inf,1"]
    result = read("text,lat,lon\n" + "".join(f"a,{point}\n" for point in ["51.5,0", ",", *bad]))
    assert points(result) == [(51.5, 0)] + [(None, None)] * (len(bad) + 1)
    assert sum(result.counts("repairs").values()) == len(bad)


def test_columns_that_are_swapped_throughout_are_turned_round(read):
    result = read("text,lat,lon\n" + "a,-122.4,37.8\n" * 10 + "b,-0.1,51.5\n")
    assert points(result)[-2:] == [(37.8, -122.4), (51.5, -0.1)]
    assert "longitude first" in result.warnings[0]


@pytest.mark.parametrize(
    "table",
    [
        "text,lat,lon\na,３３.５,(7.5)",
        "text;lat;lon\na;33,5;−7,5",
        "text,Latitude,Longitude\na,33°30'N,7.5 W",
        'text,lat_lng\na,"33.5, -7.5"',
        'text,coordinates\na,"[-7.5, 33.5]"',
        "text,geometry\na,POINT (-7.5 33.5)",
        '{"text": "a", "geometry": {"type": "Point", "coordinates": [-7.5, 33.5]}}',
        '{"text": "a", "coordinates": {"lat": 33.5, "lon": -7.5}}',
        "text,coordinates\na,\"{'latitude': 33.5, 'longitude': -7.5}\"",
        "text,geo\na,\"{'type': 'Point', 'coordinates': [33.5, -7.5]}\"",
        'text,coordinates\na,"33.5,-7.5"\nb,"37.8,-122.4"',
        'text,coordinates\na,"-7.5,33.5"\nb,"-122.4,37.8"',
    ],
)
def test_spellings_of_a_point(read, table):
    assert points(read(table))[0] == (33.5, -7.5)


def test_a_pair_that_could_be_either_way_round_is_not_guessed(read):
    table = 'text,coordinates\na,"33.5,-7.5"\n'
    unsure = read(table)
    assert points(unsure) == [(None, None)]
    assert "--column lat_lon=" in unsure.warnings[0]
    assert points(read(table, column="lon_lat=coordinates")) == [(-7.5, 33.5)]
