import polars as pl
import pytest

import isogloss


def test_a_fine_tuned_sentiment_model_scores_the_languages_it_is_said_to_know(tiny_bert):
    posts = pl.DataFrame({"text": ["rain", "pluie"], "lang": ["en", "fr"]})
    options = {"method": "encoder", "model": tiny_bert(["POSITIVE", "NEGATIVE"])}
    assert isogloss.sentiment(posts, **options).drop("id").rows() == [
        ("negative", 0.666667, 0, 0.333333),
        (None, None, None, None),
    ]
    french = isogloss.sentiment(posts, model_languages="fr", **options)
    assert french["sentiment"].to_list() == [None, "negative"]
    with pytest.raises(isogloss.IsoglossError, match="Add --method encoder"):
        isogloss.sentiment(posts, model=options["model"])


def test_a_fine_tuned_dialect_model_keeps_its_own_labels(tiny_bert):
    posts = pl.DataFrame({"text": ["صباح الخير", "rain"]})
    table = isogloss.dialect(posts, method="encoder", model=tiny_bert(["EG", "SA", "MA"]))
    assert table.drop("id").rows() == [("MA", 0.5), (None, None)]
