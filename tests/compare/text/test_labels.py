import polars as pl
import pytest

from isogloss import IsoglossError
from isogloss.api.by_task import text_task
from isogloss.compare.text.columns import usual_label_column
from isogloss.compare.text.labels import LabelReader

NEG, NEU, POS = "negative", "neutral", "positive"


def read(task, cells, label_map=None):
    return LabelReader(text_task(task), label_map).read(pl.Series("label", cells)).to_list()


@pytest.mark.parametrize(
    ("cells", "label_map", "classes"),
    [
        ([" NEG ", "Neu", "pos."], None, [NEG, NEU, POS]),
        (["Extremely Negative", "very_positive", "__label__neutral"], None, [NEG, POS, NEU]),
        (["Négatif", "محايد", "إيجابي"], None, [NEG, NEU, POS]),
        (["-1", "0.0", "+1", "−1", "1,0"], None, [NEG, NEU, POS, NEG, POS]),
        (["-2", "-1", "2"], None, [NEG, NEG, POS]),
        (["positive", "N/A", None, " "], None, [POS, None, None, None]),
        (["pos", "neg", "-", "—"], None, [POS, NEG, None, None]),
        (["+", "-"], None, [POS, NEG]),
        (["pos", "-"], "-=negative", [POS, NEG]),
        (["0", "4.0"], "0=negative,2=neutral,4=Pos", [NEG, POS]),
        (["0", "1"], {0: "negative", 1: "positive"}, [NEG, POS]),
        (["Mixed", "neg"], ["mixed="], [None, NEG]),
    ],
)
def test_sentiments(cells, label_map, classes):
    assert read("sentiment", cells, label_map) == classes


@pytest.mark.parametrize(
    ("cells", "label_map", "message"),
    [
        (["0", "1", "2"], None, "--label-map 0=negative,1=neutral,2=positive"),
        (["0", "4"], None, "--label-map 0=negative,4=positive"),
        (["-1", "0", "1", "2"], None, "data sets differ"),
        (["pos", "Mixed"], None, "no sentiment: mixed"),
        (["not positive"], None, "no sentiment: not positive"),
        (["0"], "0=angry", "0=angry: not understood"),
        (["0"], "0", "LABEL=CLASS"),
        (["pos"], "7=negative", "names none of the labels"),
        ([f"post {n}" for n in range(101)], None, "limit is 100"),
    ],
)
def test_what_cannot_be_read_is_named(cells, label_map, message):
    with pytest.raises(IsoglossError, match=message):
        read("sentiment", cells, label_map)


def test_dialects_by_name_and_countries_as_most_often_written():
    names = ["Egyptian", "msa", "Gulf Arabic", "levant", "Modern Standard Arabic"]
    assert read("dialect", names) == ["EGY", "MSA", "GLF", "LEV", "MSA"]
    countries = ["egypt", "Egypt", "Egypt", "Jordan", "msa"]
    assert read("dialect", countries) == ["Egypt", "Egypt", "Egypt", "Jordan", "MSA"]
    assert read("dialect", ["EGY", "Egyptian", "other"]) == ["EGY", "EGY", "other"]


def test_of_two_usual_columns_only_a_clear_one_is_taken():
    reader = LabelReader(text_task("sentiment"))
    rows = pl.DataFrame({"label": ["EGY"], "sentiment": [POS]})
    assert usual_label_column(rows, reader) == "sentiment"
    for truth in (NEG, "0"):
        with pytest.raises(IsoglossError, match="either could hold"):
            usual_label_column(rows.with_columns(label=pl.lit(truth)), reader)
    with pytest.raises(IsoglossError, match="no column label or sentiment among text, mood"):
        usual_label_column(pl.DataFrame({"text": ["a"], "mood": [POS]}), reader)
