import codecs

import polars as pl
import pytest
from labelled_posts import COUNTRIES, labelled

import isogloss
from isogloss import IsoglossError, IsoglossWarning

SHEET = pl.DataFrame(
    {
        "text": "?????",
        "label": ["msa"] * 9 + ["Egyptian"] * 6 + ["MSA"] * 5,
        "answer": ["MSA"] * 10 + ["EGY"] * 10,
        "confidence": "0,8",
        "posts_with_answer": ["9.000"] * 10 + ["1.000"] * 10,
    }
)


def test_a_sheet_as_a_spreadsheet_saved_it_is_weighted_back(tmp_path):
    SHEET.rename(lambda name: name.replace("_", " ").title()).write_csv(
        tmp_path / "review.csv", separator=";"
    )
    scores = isogloss.evaluate("dialect", tmp_path / "review.csv", output=tmp_path)
    figures = dict(scores.metrics.select("metric", "value").rows())
    assert figures["accuracy"] == pytest.approx(0.9 * 0.9 + 0.1 * 0.5)
    assert figures["precision_EGY"] == 0.5
    assert figures["recall_EGY"] == pytest.approx(500 / 1400, abs=1e-4)
    assert figures["calibration_error"] == pytest.approx(0.06)
    assert scores.tables["confusion"]["answers"].to_list() == [500, 900, 500, 8100]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"label": pl.lit("")}, {}, "label is empty"),
        ({"label": pl.when(answer="MSA").then("label")}, {}, "called EGY has a label"),
        ({"answer": pl.lit("MSA")}, {}, "do not agree on posts_with_answer"),
        ({}, {"method": "linear"}, "--method: does not apply to a review sheet"),
    ],
)
def test_a_spoiled_sheet_is_refused(change, options, message):
    with pytest.raises(IsoglossError, match=message):
        isogloss.evaluate("dialect", SHEET.with_columns(**change), **options)


def test_a_sample_goes_round_through_excel(tmp_path):
    posts = labelled(COUNTRIES)
    isogloss.train("dialect", posts, output=tmp_path / "model")
    unlabelled = posts.remove(pl.int_range(240) > 30, label="PS").select(text="=" + pl.col("text"))
    options = {"model": tmp_path / "model", "sample": 12, "output": tmp_path}
    drawn = isogloss.evaluate("dialect", unlabelled, **options)
    assert drawn.metrics["value"].to_list() == [80, 80, 10]
    assert (tmp_path / "review.csv").read_bytes().startswith(codecs.BOM_UTF8)
    sheet = pl.read_csv(tmp_path / "review.csv")
    assert dict(sheet["answer"].value_counts().rows()) == {"JO": 12, "LB": 12, "PS": 10}
    assert sheet["text"].str.starts_with("'=في").all()
    with pytest.raises(IsoglossError, match="somebody's work"):
        isogloss.evaluate("dialect", unlabelled, **options)

    truth = pl.when(pl.int_range(34) > 0).then(pl.col("answer").replace("PS", "jo"))
    sheet.with_columns(label=truth).write_excel(tmp_path / "filled.xlsx")
    with pytest.warns(IsoglossWarning, match="1 of 34 rows have no label"):
        scores = isogloss.evaluate("dialect", tmp_path / "filled.xlsx").metrics
    assert scores.filter(metric="accuracy")["value"].item() == pytest.approx(160 / 170, abs=1e-4)
