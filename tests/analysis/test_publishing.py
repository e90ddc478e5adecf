"""What one result must not give away of another, and the edges of small collections."""

from datetime import datetime

import polars as pl
import pytest
from grouped_posts import NO_POINT, PERTH, SYDNEY, collection, totals
from polars.testing import assert_frame_equal

import isogloss
from isogloss.analysis.labelled_sample import LabelledSample
from isogloss.estimate import crowd
from isogloss.tasks.sentiment import SentimentScorer

pytestmark = pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")

BRISBANE, CAIRO, RIYADH = (-27.47, 153.03), (30.04, 31.24), (24.71, 46.68)


def test_coverage_does_not_give_away_a_small_region():
    posts = collection(
        ("a", 40, SYDNEY, None, "hello", 2),
        ("b", 12, BRISBANE, None, "hello", 2),
        ("c", 7, PERTH, None, "hello", 2),
        ("d", 4, NO_POINT, None, "hello", 2),
    )
    analysis = isogloss.analyze(posts, location_rule="paper")
    assert analysis.run["locator"]["coverage"]["geotag"] == 59
    assert {region for region, count in totals(analysis).items() if count} == {"all", "AU-NSW"}
    assert analysis.run["locator"]["unknown"] is None
    assert "No evidence at all" not in analysis.report


def test_a_withheld_region_has_no_dialect_figures():
    egyptian = "انا مش عايز اروح النهارده عشان الجو وحش اوي"
    posts = collection(
        ("a", 12, CAIRO, None, egyptian, 2),
        ("b", 30, RIYADH, None, egyptian, 2),
        ("c", 3, SYDNEY, None, "What a day", 2),
    )
    analysis = isogloss.analyze(posts, location_rule="paper")
    assert totals(analysis)["EG-C"] is None
    assert set(analysis.tables.dialects["region"]) == {"all"}


def test_too_few_held_out_authors_give_no_accuracy():
    posts = collection(("a", 20, SYDNEY, None, "hi", 2), ("b", 15, PERTH, None, "hi", 2))
    analysis = isogloss.analyze(posts, method="propagation")
    assert analysis.run["locator"]["held_out"] is None
    assert totals(analysis)["AU-WA"] == 15


@pytest.mark.parametrize(
    ("zone", "notes"),
    [("UTC", [None] * 3), ("Asia/Tokyo", ["partial", None, None, "partial"])],
)
def test_a_day_that_the_collection_starts_or_stops_in_is_partial(zone, notes):
    start, end = datetime(2020, 3, 2), datetime(2020, 3, 4, 23, 59)
    moments = pl.datetime_range(start, end, "5m", time_zone="UTC", eager=True)
    posts = pl.DataFrame({"created_at": moments, "text": "hello"})
    analysis = isogloss.analyze(posts, period="day", timezone=zone, location_rule="paper")
    assert analysis.estimates.filter(region="all", topic="all")["note"][1:].to_list() == notes


def test_a_review_sheet_is_weighted_as_a_spreadsheet_saves_it():
    sheet = pl.DataFrame(
        {
            "text": "hello",
            "topic": ["0", "0", None, "0"],
            "answer": ["neutral"] * 3 + ["positive"],
            "posts_with_answer": ["12,000"] * 3 + ["300"],
        }
    )
    assert LabelledSample(sheet, SentimentScorer()).topics["weight"].to_list() == [6000, 6000, 300]
    with pytest.raises(isogloss.IsoglossError, match="lost its column answer"):
        LabelledSample(sheet.drop("answer"), SentimentScorer())


def test_a_labelled_posts_own_language_is_used():
    texts = {"positive": "I love this wonderful day", "negative": "I hate this awful day"}
    rows = [(text, mood, lang) for mood, text in texts.items() for lang in ["en"] * 6 + ["fr"]]
    sample = pl.DataFrame(rows, ["text", "sentiment", "lang"], orient="row")
    assert LabelledSample(sample, SentimentScorer()).moods == 12


def test_many_authors_are_added_up_in_parts_to_the_same_figures(monkeypatch):
    posts = collection(
        ("a", 25, CAIRO, None, "انا مش عايز اروح النهارده عشان الجو وحش اوي", 2),
        ("b", 30, SYDNEY, None, "What a lovely day", 3),
        ("c", 14, PERTH, None, "What an awful day", 1),
    )
    whole = isogloss.analyze(posts, capitals=True).tables
    monkeypatch.setattr(crowd, "_PART_AUTHORS", 20)
    cut = isogloss.analyze(posts, capitals=True).tables
    assert whole.capitals.height and whole.dialects.height
    for name in ("estimates", "capitals", "dialects"):
        assert_frame_equal(getattr(cut, name), getattr(whole, name))


def test_the_count_of_posts_with_a_topic_does_not_give_away_a_withheld_topic():
    posts = collection(("a", 40, SYDNEY, None, "hello", 2), ("b", 2, SYDNEY, None, "the flu", 2))
    analysis = isogloss.analyze(posts, location_rule="paper", topic_keywords={"flu": "flu"})
    assert analysis.topics["posts"].to_list() == [None]
    assert analysis.run["topics"]["assigned_posts"] is None
    assert "have a topic" not in analysis.report
    posts = collection(("a", 40, SYDNEY, None, "hello", 2), ("b", 12, SYDNEY, None, "the flu", 2))
    analysis = isogloss.analyze(posts, location_rule="paper", topic_keywords={"flu": "flu"})
    assert analysis.run["topics"]["assigned_posts"] == analysis.topics["posts"][0] > 0
