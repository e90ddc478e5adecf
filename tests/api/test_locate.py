import polars as pl
import pytest
from polars.testing import assert_frame_equal

import isogloss
from isogloss.synthetic import POST_COLUMNS, TOWNS, generate

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
PLACE_COLUMNS = ["country", "region", "city", "lat", "lon", "confidence"]


@pytest.fixture(scope="module")
def everything():
    return generate(1500, seed=2)


@pytest.fixture(scope="module")
def posts(everything):
    return everything.select(POST_COLUMNS)


@pytest.fixture(scope="module")
def bare(everything):
    return everything.select("author", "text")


@pytest.fixture(scope="module")
def homes(everything):
    return everything.select("author", region="true_region").unique(maintain_order=True)


@pytest.fixture(scope="module")
def located(posts):
    return isogloss.locate(posts)


def accuracy(table, homes, without=None):
    """The share with the right region, among authors who were given one and had no label."""
    homes = homes if without is None else homes.join(without, on="author", how="anti")
    both = table.join(homes, on="author").drop_nulls("region")
    return (both["region"] == both["region_right"]).mean()


def test_a_row_per_author_in_order_and_only_sure_answers(located, homes):
    assert located.columns == ["author", *PLACE_COLUMNS, "evidence"]
    assert located["author"].equals(homes["author"])
    assert located["confidence"].min() >= 0.8
    assert 0.5 < located["region"].count() / located.height < 0.98
    assert accuracy(located, homes) > 0.93
    assert located.filter(pl.col("region").is_null())[
        "country"
    ].drop_nulls().unique().to_list() == ["US"]


def test_the_same_seed_gives_the_same_table(posts, located):
    assert_frame_equal(isogloss.locate(posts), located, check_exact=True)


def test_evidence_names_signals_places_and_words(located):
    texans = " | ".join(located.filter(region="US-TX")["evidence"])
    for part in ("geotag", "profile: Houston", "places: Houston", "graph", "text: brindo"):
        assert part in texans


def test_confidence_zero_answers_everyone_and_is_calibrated(bare, homes):
    labels = homes.head(500)
    table = isogloss.locate(bare, labels=labels, min_confidence=0)
    assert table.select("region", "lat", "lon", "confidence").null_count().row(0) == (0, 0, 0, 0)
    stated = table.join(labels, on="author", how="anti")["confidence"].mean()
    assert accuracy(table, homes, labels) == pytest.approx(stated, abs=0.05)
    assert stated > 0.7


@pytest.mark.parametrize("signal", ["text", "graph"])
def test_each_learned_signal_works_alone(bare, homes, signal):
    labels = homes.head(500)
    table = isogloss.locate(bare, labels=labels, signals=signal, min_confidence=0)
    assert accuracy(table, homes, labels) > 0.55
    assert table["evidence"].str.extract(r"^(\w+)").is_in([signal, "labels", "prior"]).all()


def test_fifty_labels(bare, homes):
    table = isogloss.locate(bare, labels=homes.head(50), min_confidence=0)
    assert accuracy(table, homes, homes.head(50)) > 0.65


def test_one_region(bare, homes):
    table = isogloss.locate(
        bare, labels=homes.head(60).with_columns(region=pl.lit("Ohio")), signals="text"
    )
    assert table["region"].drop_nulls().unique().to_list() == ["US-OH"]


def test_another_script_with_labels_over_the_world_and_no_mentions(bare, homes):
    abroad = ["JP-13", "BR-SP", "NG-LA", "AU-NSW", "EG-C", "IN-MH", "DE-BY", "CA-BC"]
    homes = homes.with_columns(pl.col("region").replace([town.region for town in TOWNS], abroad))
    letters = dict(zip("abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщю", strict=True))
    text = pl.col("text").str.replace_all(r"@\w+", "").str.to_lowercase().str.replace_many(letters)
    table = isogloss.locate(bare.with_columns(text), labels=homes.head(500), min_confidence=0)
    assert accuracy(table, homes, homes.head(500)) > 0.55


def test_a_prolific_account_does_not_swamp_the_rest(bare, homes):
    labels = pl.concat([homes.head(500), pl.DataFrame({"author": ["feed"], "region": ["US-CO"]})])
    feed = pl.select(
        author=pl.lit("feed"), text=pl.format("brindo yaffle wozzit {}", pl.int_range(20_000))
    )
    for unit in ("author", "post"):
        probe = pl.DataFrame({"author": ["probe"], "text": ["brindo yaffle wozzit"]})
        table = isogloss.locate(
            pl.concat([probe, bare, feed]), labels=labels, unit=unit, min_confidence=0
        )
        assert table["region"][0] == "US-TX"


def test_each_post_is_located_from_itself_alone(bare, homes):
    own = pl.DataFrame(
        {"author": "traveller", "text": ["zorpa quilby snerk", "krunsk molvy jibbet"]}
    )
    table = isogloss.locate(
        pl.concat([own, bare]), labels=homes.head(500), unit="post", min_confidence=0
    )
    assert table.columns[:2] == ["id", "author"]
    assert table["region"].head(2).to_list() == ["US-CA", "US-IL"]


@pytest.mark.parametrize("source", ["labels", "geotag", "profile"])
def test_shuffled_labels_do_no_better_than_the_commonest_region(everything, bare, homes, source):
    """Every author also repeats a word of their own, which a leak would latch on to."""
    shuffled = homes.with_columns(pl.col("region").shuffle(seed=0))
    towns = pl.DataFrame(TOWNS, orient="row").select(
        "region", "lat", "lon", profile_location="profile"
    )
    table = bare.with_columns(text=pl.format("{} my{}", "text", "author")).join(
        shuffled.join(towns, on="region"), on="author", maintain_order="left"
    )
    columns = {"labels": [], "geotag": ["lat", "lon"], "profile": ["profile_location"]}[source]
    run = isogloss.analyze(
        table.select("author", "text", *columns), labels=None if columns else shuffled
    ).run
    held_out = run["locator"]["held_out"]["by_source"][source]
    assert held_out["authors"] == 1500
    assert held_out["region_accuracy"] < held_out["commonest_region_share"] + 0.02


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
