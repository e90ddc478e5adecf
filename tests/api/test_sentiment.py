import polars as pl
import pytest

import isogloss


def scored(*texts):
    return isogloss.sentiment(pl.DataFrame({"text": texts}))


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
        "أنا سعيد جدا اليوم",
        "Ужасно",
    )
    assert table.drop("id").null_count().row(0) == (3, 3, 3, 3)


def test_very_short_posts_are_judged_by_their_function_words():
    foreign = scored("muy malo", "te odio", "sehr schlecht", "c’est nul", "que merda")
    assert foreign["sentiment"].null_count() == 5
    assert scored("so happy", "awful", "love it", "😡")["sentiment"].null_count() == 0
