"""The methods paragraph is true to the run."""

import re

import pytest
from markupsafe import Markup

from isogloss.places.atlas import load_atlas
from isogloss.report import render_report


def methods(results):
    page = render_report(results, load_atlas())
    return Markup(re.search(r'id="methods-text"[^>]*>(.*?)</p>', page, re.S)[1]).striptags()


@pytest.mark.parametrize(
    ("run", "said", "unsaid"),
    [
        ({}, "from profile fields, place names in the text and wording, by a model", "geotag"),
        ({"settings": {"signals": ["text"]}}, "inferred from wording, by", "profile fields"),
        ({"settings": {"method": "gcn"}}, "with the “gcn” method", "wording"),
        ({"settings": {"model": "mine"}}, "the saved model “mine”", "trained on"),
        ({"locator": {"trained": False}}, "built-in weights", "wording"),
        ({"settings": {"location_rule": "paper"}}, "tag, else the author's profile", "inferred"),
        ({"settings": {"period": "epiweek"}}, "epidemiological week", "ISO"),
        ({"settings": {"filters": {"lang": ["en", "ar"]}}}, "lang = en, ar.", "["),
        ({"corrections": {"location": True}}, "measured confusion", "labelled posts"),
        ({"corrections": {"sentiment": 250}}, "corrected with 250 labelled posts", "confusion"),
        ({"topics": {"method": "keywords"}}, "lists of keywords", "clustering"),
        ({"sentiment": {"scored_posts": 0}}, "isogloss 1.2.3 (seed 7)", "Sentiment"),
        ({"settings": {"shrink": True}}, "towards those of the whole", "towards none"),
        ({"settings": {"regions": "wards.geojson"}}, "areas in wards.geojson", "first-level"),
        ({"settings": {"method": "gcn", "setting": {"depth": 3}}}, "method (depth = 3), by", "{"),
        ({"counts": "posts"}, "each post counts as one author", "by 1,000 authors"),
    ],
)
def test_it_follows_the_settings(made_up, run, said, unsaid):
    paragraph = methods(made_up(run=run))
    assert said in paragraph
    assert unsaid not in paragraph


def test_a_saved_model_is_not_said_to_lack_labels(made_up):
    run = {"settings": {"model": "mine"}, "locator": {"held_out": None}}
    page = render_report(made_up(run=run), load_atlas())
    assert "the saved model may have been trained on these authors" in page
