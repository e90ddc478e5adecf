import polars as pl
import pytest

pytest.importorskip("transformers")

from isogloss import IsoglossError
from isogloss.classify.networks.pretrained import PretrainedClassifier
from isogloss.tasks.sentiment import CLASSES
from isogloss.text.tokens import tokenize

STARS = ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"]


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        (["POS", "Neutral", "neg"], {}, {"negative": 3 / 6, "neutral": 2 / 6, "positive": 1 / 6}),
        (["NEGATIVE", "POSITIVE"], {}, {"negative": 1 / 3, "positive": 2 / 3}),
        (["Very_Negative", "positivo"], {}, {"negative": 1 / 3, "positive": 2 / 3}),
        (["Egyptian", "gulf"], {"known": ["MSA", "EGY", "GLF"]}, {"EGY": 1 / 3, "GLF": 2 / 3}),
        (STARS, {}, {"negative": 3 / 15, "neutral": 3 / 15, "positive": 9 / 15}),
        (["egy", "msa"], {"known": ["MSA", "EGY", "GLF"]}, {"MSA": 2 / 3, "EGY": 1 / 3}),
        (["Cairo", "Doha"], {"known": None}, {"Cairo": 1 / 3, "Doha": 2 / 3}),
    ],
)
def test_labels_are_read_as_classes(tiny_bert, labels, options, expected):
    model = PretrainedClassifier(str(tiny_bert(labels)), options.get("known", CLASSES))
    assert model.classes == list(expected)
    chances = model.probabilities(tokenize(pl.Series(["rain"])))
    assert chances[0] == pytest.approx(list(expected.values()))
    assert model.probabilities(tokenize(pl.Series(dtype=pl.String))).shape == (0, len(expected))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (None, "has not been trained to classify"),
        (["LABEL_0", "LABEL_1", "LABEL_2"], r"labels \(LABEL_0, LABEL_1, LABEL_2\) cannot be read"),
        (["positive", "sarcastic"], "cannot be read as negative, neutral, positive"),
        (["positive"], "does not choose one class"),
    ],
)
def test_a_model_that_cannot_give_the_classes_is_refused(tiny_bert, labels, message):
    with pytest.raises(IsoglossError, match=message):
        PretrainedClassifier(str(tiny_bert(labels)), CLASSES)
