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


def accuracy(task, posts, **options):
    metrics = isogloss.evaluate(task, posts, method="encoder", **options).metrics
    return metrics.filter(method="model", metric="accuracy")["value"].item()


def test_a_fine_tuned_model_is_evaluated_in_the_languages_it_is_said_to_know(tiny_bert):
    posts = pl.DataFrame({"text": "pluie", "lang": "fr", "label": ["neg", "neg", "neg", "pos"]})
    model = tiny_bert(["POSITIVE", "NEGATIVE"])
    with pytest.raises(isogloss.IsoglossError, match="with --model-languages"):
        accuracy("sentiment", posts, model=model)
    assert accuracy("sentiment", posts, model=model, model_languages="fr") == 0.75
    with pytest.raises(isogloss.IsoglossError, match="does not apply to dialect"):
        accuracy("dialect", posts, model=model, model_languages="fr")


@pytest.mark.parametrize("names", [["glf", "egy"], ["MSA", "Egyptian"]])
def test_a_fine_tuned_model_may_spell_dialects_its_own_way(tiny_bert, names):
    posts = pl.DataFrame({"text": "صباح الخير", "label": ["EGY", "EGY", names[0], "EGY"]})
    assert accuracy("dialect", posts, model=tiny_bert(names)) == 0.75


def test_a_checkpoint_folder_that_cannot_be_made_is_refused_before_any_reading(tmp_path):
    pytest.importorskip("torch")
    (tmp_path / "file").touch()
    with pytest.raises(isogloss.IsoglossError, match=r"--checkpoint .*: cannot write"):
        isogloss.train(
            "sentiment",
            pl.DataFrame(),
            output=tmp_path,
            method="lstm",
            checkpoint=tmp_path / "file/run",
        )
