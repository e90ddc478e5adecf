import polars as pl
import pytest

from isogloss.api.by_task import text_task
from isogloss.compare.text.marking import Marked
from isogloss.compare.text.metrics import metrics


def marked(task, labels, chances):
    rows = pl.DataFrame({"label": labels, "text": "", "lang": "en"}).with_row_index("author")
    return Marked.of(text_task(task), lambda *_: pl.DataFrame(chances), rows, sorted(set(labels)))


def test_every_figure_by_hand():
    a = [0.9, 0.8, 0.4, 0.4, 0.2, None]
    found = marked("dialect", list("aaabbb"), {"a": a, "b": [p and 1 - p for p in a]})
    assert found.confusion().rows() == [("a", "a", 2), ("a", "b", 1), ("b", "b", 2)]
    table = metrics(found, 0)
    assert dict(table.select("metric", "value").rows()) == pytest.approx(
        {
            **{"accuracy": 0.8, "precision": 5 / 6, "recall": 5 / 6, "f1": 0.8},
            **{"kappa": (0.8 - 0.48) / 0.52, "auc": 5.5 / 6, "calibration_error": 0.7 / 5},
            **{"precision_a": 1, "recall_a": 2 / 3, "f1_a": 0.8},
            **{"precision_b": 2 / 3, "recall_b": 1, "f1_b": 0.8},
            **{"answered": 5 / 6, "posts": 5},
        },
        abs=1e-4,
    )
    # Two right answers of two leave much doubt, though every resample agrees.
    assert table.filter(metric="precision_a")["low"].item() == pytest.approx(0.425, abs=1e-3)


def test_two_sentiments_force_a_choice_but_a_wrong_dialect_is_wrong():
    chances = {"negative": [0.3, 0.1], "neutral": [0.6, 0.6], "positive": [0.1, 0.3]}
    forced = marked("sentiment", ["negative", "positive"], chances)
    assert forced.rows["right"].all()
    assert forced.rows["confidence"].to_list() == pytest.approx([0.75, 0.75])
    assert not marked("dialect", ["negative", "positive"], chances).rows["right"].any()
