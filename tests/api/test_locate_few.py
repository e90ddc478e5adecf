"""Locating a few authors, with built-in weights."""

import polars as pl
import pytest

import isogloss

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
PLACE_COLUMNS = ["country", "region", "city", "lat", "lon", "confidence"]


def test_without_labels_it_says_so_and_reads_profiles_and_geotags():
    table = pl.DataFrame(
        [
            ("ann", "hello", "Leeds, England", None, None, None),
            ("bob", "hello", "Canada", None, None, None),
            ("cy", "hello", "the moon", None, None, None),
            ("di", "hello", "Paris", 39.74, -104.98, None),
            ("di", "hello", "Paris", 39.75, -104.99, None),
            ("di", "hello", "Paris", 25.77, -80.19, None),
            ("ed", "hello", None, None, None, "Texas, USA"),
        ],
        ["author", "text", "profile_location", "lat", "lon", "place"],
        orient="row",
    )
    with pytest.warns(isogloss.IsoglossWarning, match="not trained"):
        found = isogloss.locate(table)
    assert found.select("country", "region", "city", "evidence").rows() == [
        ("GB", "GB-ENG", "Leeds", "profile: Leeds"),
        ("CA", None, None, "profile: Canada"),
        (None, None, None, None),
        ("US", "US-CO", "Denver", "geotag"),
        ("US", "US-TX", None, "geotag"),
    ]
    assert found["lat"][3] not in (39.74, 39.75)


def test_labels_override_geotags_and_may_name_people_with_no_posts():
    posts = pl.DataFrame(
        {
            "author": ["ann", "bob"],
            "text": ["hi", "@Cy @di hi"],
            "lat": [39.74, None],
            "lon": [-104.98, None],
        }
    )
    labels = pl.DataFrame(
        {
            "author": ["ann", "Cy", "di"],
            "lat": [25.77, 41.88, 41.88],
            "lon": [-80.19, -87.63, -87.63],
        }
    )
    found = isogloss.locate(posts, labels=labels, min_confidence=0)
    assert found.select("author", "region", "evidence").rows() == [
        ("ann", "US-FL", "labels"),
        ("bob", "US-IL", "graph"),
    ]


def test_no_evidence_at_all():
    found = isogloss.locate(pl.DataFrame({"text": ["hello", "bye"]}))
    assert found.select(PLACE_COLUMNS).null_count().row(0) == (2,) * 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"signals": "text,vibes"}, "--signals vibes"),
        ({"min_confidence": 80}, "0 to 1"),
        ({"method": "magic"}, "Choose from fused"),
        ({"model": "nowhere"}, "no model.json"),
        ({"labels": pl.DataFrame({"author": ["a"], "home": ["x"]})}, "Labels need author"),
        ({"labels": pl.DataFrame({"author": ["a"], "region": ["US-ZZ"]})}, "US-ZZ is not a region"),
        (
            {"labels": pl.DataFrame({"author": ["a", "a"], "region": ["US-TX", "US-OH"]})},
            "several regions",
        ),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(isogloss.IsoglossError, match=message):
        isogloss.locate(pl.DataFrame({"text": ["hello"]}), **options)


def regions_given(values):
    authors = [f"a{i}" for i in range(len(values))]
    labels = pl.DataFrame({"author": authors, "region": values})
    return isogloss.locate(pl.DataFrame({"author": authors, "text": "hi"}), labels=labels)[
        "region"
    ].to_list()


def test_short_codes_and_names_are_read_within_the_files_country():
    assert regions_given(["DE", "ca", "IN", "MS", "Georgia"]) == [
        "US-DE",
        "US-CA",
        "US-IN",
        "US-MS",
        "US-GA",
    ]


@pytest.mark.parametrize("value", ["DE", "UK", "FR"])
def test_a_lone_short_code_is_not_guessed_at(value):
    with pytest.raises(isogloss.IsoglossError, match=f"{value} is not a region"):
        regions_given([value])


def test_labels_may_name_handles_and_a_miss_is_reported():
    posts = pl.DataFrame({"author": ["17"], "handle": ["Ann"], "text": ["hi"]})
    labels = pl.DataFrame({"author": ["@ann"], "region": ["US-OH"]})
    assert isogloss.locate(posts, labels=labels)["region"].item() == "US-OH"
    with pytest.warns(isogloss.IsoglossWarning, match="none names an author"):
        isogloss.locate(posts, labels=labels.with_columns(author=pl.lit("bob")))


def test_an_ambiguous_tag_is_not_certain():
    found = isogloss.locate(pl.DataFrame({"text": "hi", "place": ["Punjab", "Leeds, England"]}))
    assert found["region"].to_list() == [None, "GB-ENG"]


def test_one_mention_without_labels_is_not_enough():
    assert (
        isogloss.locate(pl.DataFrame({"text": ["Watching Orlando win"]}))["country"].item() is None
    )


def test_the_town_that_a_collection_is_about_is_not_everyones_home():
    posts = pl.select(text=pl.format("Thinking of everyone in Joplin, MO {}", pl.int_range(2000)))
    assert isogloss.locate(posts)["city"].null_count() == 2000
