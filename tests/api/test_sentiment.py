import polars as pl
import pytest
from typer.testing import CliRunner

import isogloss
from isogloss import IsoglossError
from isogloss.cli.app import app
from isogloss.read import spool


def scored(*texts, **options):
    return isogloss.sentiment(pl.DataFrame({"text": texts}), **options)


def test_plain_cases_in_order():
    table = scored(
        "What a wonderful day, I love it",
        "The meeting is at noon on Tuesday",
        "This is awful and I hate it",
    )
    assert table.columns == ["id", "sentiment", "p_negative", "p_neutral", "p_positive"]
    assert table.select("id", "sentiment").rows() == [
        ("0", "positive"),
        ("1", "neutral"),
        ("2", "negative"),
    ]
    assert table.select(pl.sum_horizontal("^p_.*$")).to_series().to_list() == pytest.approx(
        [1] * 3, abs=1e-5
    )


def test_negation_and_emoji():
    table = scored("I am not happy with this", "new schedule 😡", "new schedule 😍")
    assert table["sentiment"].to_list() == ["negative", "negative", "positive"]


def test_a_test_result_is_not_joy():
    table = scored(
        "Two teachers at our school have tested positive",
        "Dad is positive for covid, in bed with a fever",
    )
    assert "positive" not in table["sentiment"]


def test_other_languages_are_left_unscored():
    table = scored(
        "Je déteste ce gouvernement et toutes ses décisions stupides",
        "امروز هوا خیلی خوب است",
        "آج موسم بہت اچھا ہے",
        "Ужасно",
    )
    assert table.drop("id").null_count().row(0) == (4, 4, 4, 4)


def test_very_short_posts_are_judged_by_their_function_words():
    foreign = scored("muy malo", "te odio", "sehr schlecht", "c’est nul", "que merda")
    assert foreign["sentiment"].null_count() == 5
    assert scored("so happy", "awful", "love it", "😡")["sentiment"].null_count() == 0


def test_each_post_goes_to_its_own_languages_model():
    texts = "أنا سعيد جدا اليوم الحمد لله", "I hate this", "حكومة فاشلة وفاسدة", "رائع"
    together = scored(*texts)
    assert together["sentiment"].to_list() == ["positive", "negative", "negative", "positive"]
    alone = [scored(text)["p_positive"][0] for text in texts]
    assert together["p_positive"].to_list() == pytest.approx(alone, abs=1e-5)


def test_arabic_spelling_does_not_matter():
    table = scored(
        "أنا لا أحب هذه الحكومة السيئة",
        "انا ﻻ احب هذه الحكومه السييه",
        "أَنَا لا أُحِـــبُّ هذه الحكومة السيئة",
    )
    assert table["p_negative"].n_unique() == 1
    assert table["sentiment"][0] == "negative"


def test_the_inputs_own_language_is_believed():
    posts = pl.DataFrame({"text": ["so happy"] * 3, "lang": ["en-GB", "tl", "und"]})
    assert isogloss.sentiment(posts)["sentiment"].to_list() == ["positive", None, "positive"]


def test_another_script_tagged_english_is_not_called_neutral():
    texts = ["今日は最悪だった #covid", "@someone_far Это ужасно", "so happy in 東京", "😡"]
    table = isogloss.sentiment(pl.DataFrame({"text": texts, "lang": "en"}))
    assert table["sentiment"].to_list() == [None, None, "positive", "negative"]


def test_vader_knows_only_english():
    table = scored("I love it", "It is a table", "I hate it", "أنا سعيد جدا", method="vader")
    assert table["sentiment"].to_list() == ["positive", "neutral", "negative", None]


@pytest.fixture(scope="module")
def french_model(tmp_path_factory):
    texts = {
        "positive": "je suis très content de ce film",
        "negative": "je déteste ce mauvais film",
    }
    rows = [(f"{text} {n}", label) for n in range(40) for label, text in texts.items()]
    posts = pl.DataFrame(rows, ["text", "label"], orient="row").with_columns(lang=pl.lit("fr"))
    folder = tmp_path_factory.mktemp("model")
    isogloss.train("sentiment", posts, output=folder, label_column="label")
    return folder


def test_a_users_model_scores_its_own_languages_and_classes(french_model):
    texts = "je suis très content de la journée", "This is the best film of the year"
    table = scored(*texts, model=french_model)
    assert table.select("sentiment", "p_neutral").rows() == [("positive", 0), (None, None)]
    told = scored(*texts, model=french_model, model_languages="English")
    assert told["sentiment"].is_null().to_list() == [True, False]
    assert not scored(*texts, model=french_model, model_languages="all")["sentiment"].has_nulls()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lstm"}, "has no bundled model"),
        ({"method": "svm"}, "not known"),
        ({"model_languages": "fr"}, "describes a --model"),
        ({"model": "here", "model_languages": "en,f"}, "f: not a language"),
        ({"model": "no/such"}, "no model.json here"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(IsoglossError, match=message):
        scored("fine", **options)


def test_a_method_that_is_not_the_models_is_refused(french_model):
    with pytest.raises(IsoglossError, match="was trained with linear"):
        scored("bien", model=french_model, method="vader")


def test_the_command_keeps_order_when_batches_go_to_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "MEMORY_BYTES", 1)
    monkeypatch.setattr("isogloss.posts.BATCH_POSTS", 2)
    pl.DataFrame({"text": ["I love it", "I hate it", "Ужасно"] * 3}).write_csv(tmp_path / "in.csv")
    arguments = ["sentiment", str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv")]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    table = pl.read_csv(tmp_path / "out.csv")
    assert table["id"].to_list() == list(range(9))
    assert table["sentiment"].to_list() == ["positive", "negative", None] * 3
