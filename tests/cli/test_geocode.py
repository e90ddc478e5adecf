import json
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

import isogloss
from isogloss.errors import IsoglossError

PROFILES = ["Paris, TX", None, "in your heart", "Georgia", "Paris, TX", "Kenya"]


def run(*arguments) -> subprocess.CompletedProcess:
    command = [sys.executable, "-m", "isogloss", "geocode", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def profiles_file(tmp_path):
    path = tmp_path / "users.csv"
    pl.DataFrame({"id": list("abcdef"), "location": PROFILES}).write_csv(path)
    return path


def test_the_command_writes_a_row_per_input_row(profiles_file):
    rows = [json.loads(line) for line in run(profiles_file).stdout.splitlines()]
    assert [row["id"] for row in rows] == list("abcdef")
    assert [row["country"] for row in rows] == ["US", None, None, "US", "US", "KE"]
    assert (rows[0]["region"], rows[0]["city"]) == ("US-TX", "Paris")
    assert rows[0]["confidence"] > 0.9
    assert rows[1]["confidence"] is None
    assert rows[1]["candidates"] == []
    assert [each["country"] for each in rows[3]["candidates"][:2]] == ["US", "GE"]


def test_a_csv_holds_the_candidates_as_json(profiles_file, tmp_path):
    assert run(profiles_file, "--level", "region", "-o", tmp_path / "out.csv").returncode == 0
    first = pl.read_csv(tmp_path / "out.csv").row(0, named=True)
    assert (first["region"], first["city"]) == ("US-TX", None)
    assert json.loads(first["candidates"])[0]["region"] == "US-TX"


def test_a_bad_option_gets_one_message_and_no_file(profiles_file, tmp_path):
    done = run(profiles_file, "--regions", tmp_path / "none.geojson", "-o", tmp_path / "out.csv")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "none.geojson: cannot be read" in done.stderr
    assert not (tmp_path / "out.csv").exists()


def test_the_input_is_never_overwritten(profiles_file):
    before = profiles_file.read_bytes()
    with pytest.raises(IsoglossError):
        isogloss.geocode(profiles_file, output=profiles_file)
    assert profiles_file.read_bytes() == before


def test_series_frames_and_files_agree(profiles_file):
    expected = isogloss.geocode(profiles_file).drop("id")
    for source in (pl.Series(PROFILES), pd.Series(PROFILES), pl.DataFrame({"location": PROFILES})):
        assert isogloss.geocode(source).drop("id").equals(expected)


def test_a_coarser_level_adds_up_the_readings():
    city, country = (
        isogloss.geocode(pl.Series(["Springfield"]), level=level) for level in ("city", "country")
    )
    assert city["confidence"].item() < 0.6 < 0.9 < country["confidence"].item()
    assert country.select("country", "region", "city").row(0) == ("US", None, None)
    with pytest.raises(IsoglossError, match="Choose from country, region, city"):
        isogloss.geocode(pl.Series(["Oslo"]), level="street")


def test_a_prolific_author_counts_once_in_settling():
    posts = pl.DataFrame(
        {"author": ["a"] + ["b"] * 500, "location": ["Newcastle"] + ["Durban"] * 500}
    )
    assert isogloss.geocode(posts).head(2).equals(isogloss.geocode(posts.head(2)))


def test_geotags_are_used_only_where_there_are_no_profiles():
    geotags = pl.DataFrame(
        {
            "lat": [59.91, None, None],
            "lon": [10.75, None, None],
            "place": [None, "Lima, Peru", None],
        }
    )
    assert isogloss.geocode(geotags)["city"].to_list() == ["Oslo", "Lima", None]
    both = geotags.with_columns(location=pl.Series([None, None, "Accra"]))
    assert isogloss.geocode(both)["city"].to_list() == [None, None, "Accra"]


def test_tags_that_are_only_names_are_settled_like_profiles():
    tags = pl.DataFrame({"place": ["Newcastle", *["Leeds, England", "York, England"] * 10]})
    assert isogloss.geocode(tags)["region"][0] == "GB-ENG"


@pytest.mark.parametrize("strings", [[], [None], ["?"]])
def test_a_column_without_places_keeps_its_rows_and_columns(strings):
    found = isogloss.geocode(pl.Series(strings, dtype=pl.String))
    assert found.height == len(strings)
    assert found.schema == isogloss.geocode(pl.Series(["Oslo"])).schema


def test_geocoding_needs_no_compiler():
    code = "import sys, isogloss, polars; isogloss.geocode(polars.Series(['Oslo']))"
    code += "; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.realdata
def test_real_profiles_are_near_their_authors(data_folder):
    from isogloss.places.distance import distance_km

    posts = pl.read_parquet(data_folder / "geocov19" / "posts.parquet").filter(split="dev")
    authors = posts.drop_nulls("profile_location").unique(
        "author", keep="first", maintain_order=True
    )
    found = isogloss.geocode(authors["profile_location"])
    assert (
        distance_km(found["lat"], found["lon"], authors["lat"], authors["lon"]) <= 161
    ).mean() > 0.7


def test_the_places_that_posts_talk_about():
    texts = ["Driving from Paris, TX to Dallas tonight", "my mobile is dead", "#ChicagoStrong"]
    table = isogloss.geocode(pl.Series(texts), mentions=True)
    assert table.select("id", "mention", "region").rows() == [
        ("0", "Paris, TX", "US-TX"),
        ("0", "Dallas", "US-TX"),
        ("2", "ChicagoStrong", "US-IL"),
    ]
    assert isogloss.geocode(pl.Series(texts[1:2]), mentions=True).columns == table.columns
