import sys

import polars as pl
import pytest

from isogloss.errors import IsoglossError
from isogloss.places.mentions import find_mentions
from isogloss.places.spacy_mentions import find_mentions_with_spacy
from isogloss.text.tokens import tokenize


def likely(atlas, *texts: str, find=find_mentions) -> pl.DataFrame:
    readings = find(tokenize(pl.Series(texts, dtype=pl.String)), atlas)
    probable = readings.filter(pl.sum("weight").over("mention") > 0.5)
    return probable.unique("mention", keep="first", maintain_order=True)


@pytest.mark.parametrize(
    ("text", "areas"),
    [
        ("we will get through this #ChicagoStrong", ["US-IL"]),
        ("#staysafechicago", ["US-IL"]),
        ("stuck in leeds again", ["GB-ENG"]),
        ("Driving to Paris, TX tomorrow", ["US-TX"]),
        ("flights to Paris, Rome and New York City", ["FR-IDF", "IT-62", "US-NY"]),
        ("cases in the U.S. and South Africa", ["US", "ZA"]),
        ("أنا في الرياض الآن", ["SA-01"]),
        ("今日は東京に行きます", ["JP-13"]),
        ("I have a fever, staying in bed", []),
        ("my mobile is dead", []),
        ("Paris Hilton", []),
        ("Michael Jordan is the best", []),
        ("Nice to meet you", []),
        ("all over Latin America", []),
        ("ask @london or see https://example.org/paris #indians", []),
    ],
)
def test_mentions(atlas, text, areas):
    assert (
        likely(atlas, text).select(pl.coalesce("region", "country")).to_series().to_list() == areas
    )


def test_a_mention_gives_its_post_and_its_tokens(atlas):
    found = likely(atlas, "good morning", "", "rain in New York City and Oslo")
    assert found.select("row", "mention", "length").rows() == [(2, 4, 3), (2, 8, 1)]


@pytest.mark.parametrize("texts", [(), ("",), ("no names here",)])
def test_posts_without_names_give_an_empty_table(atlas, texts):
    assert likely(atlas, *texts).shape == (0, 11)


def test_spacy_gives_the_same_kind_of_table(atlas):
    pytest.importorskip("en_core_web_sm")
    texts = ("good morning", "She flew from New York City to Oslo.")
    found = likely(atlas, *texts, find=find_mentions_with_spacy)
    assert found.drop("weight").equals(likely(atlas, *texts).drop("weight"))
    assert likely(atlas, "good morning", find=find_mentions_with_spacy).is_empty()


def test_a_missing_spacy_says_how_to_add_it(atlas, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(IsoglossError, match=r'pip install "\.\[spacy\]"'):
        find_mentions_with_spacy(tokenize(pl.Series(["Oslo"])), atlas, "any_model")
