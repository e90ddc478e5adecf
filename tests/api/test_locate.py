import polars as pl
import pytest
from polars.testing import assert_frame_equal

import isogloss
from isogloss.places.atlas import load_atlas
from isogloss.read import read_posts
from isogloss.synthetic import POST_COLUMNS, TOWNS, generate
from isogloss.tasks.locate import Locating
from isogloss.tasks.locate.evidence import MAX_POSTS
from isogloss.tasks.locate.fused import folds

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


def test_the_two_folds_of_a_large_collection_hide_each_label_too(bare, homes, monkeypatch):
    monkeypatch.setattr(folds, "_FEWER_FOLDS", ((0, 2),))
    shuffled = homes.with_columns(pl.col("region").shuffle(0))
    with read_posts(bare) as collection:
        locating = Locating(load_atlas(), labels=shuffled)
        summary = locating.fit(locating.evidence(collection.posts, "author")).summary()
    held_out = summary["held_out"]["by_source"]["all"]
    assert held_out["region_accuracy"] < held_out["commonest_region_share"] + 0.03
    assert accuracy(isogloss.locate(bare, labels=homes[::2]), homes, without=homes[::2]) > 0.85


def test_only_an_author_s_first_posts_are_read_however_many_follow():
    for more in (1, 1000):
        texts = ["in Leeds"] * MAX_POSTS + ["moved to Nairobi, Kenya"] * more
        with read_posts(pl.DataFrame({"author": "a", "text": texts})) as collection:
            evidence = Locating(load_atlas()).evidence(collection.posts, "author")
        assert "GB" in evidence.places["country"] and "KE" not in evidence.places["country"]
        assert len(evidence.words.columns) == 2
