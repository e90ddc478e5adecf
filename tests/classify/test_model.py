from typing import ClassVar

import numpy as np
import polars as pl
import pytest

from isogloss.classify import METHODS, model
from isogloss.classify.classifier import Labelled, Training
from isogloss.classify.model import TextModel
from isogloss.classify.presets import tokenize_stems
from isogloss.model_folder import ModelFolder
from isogloss.stats.temperature import temperature_and_offsets
from isogloss.text.tokens import hash_words, tokenize


class ByLength:
    """Far too sure that a text of more than one token is of the second class."""

    PAPER: ClassVar = {"sureness": 5.0, "unused": 2}

    def __init__(self, *, seed=0, sureness=9.0, unused=1):
        self.sureness = sureness

    def fit(self, training):
        self.longest = int(np.diff(training.train.tokens.offsets).max())
        return self

    def scores(self, tokens):
        return np.eye(2)[(np.diff(tokens.offsets) > 1).astype(int)] * self.sureness

    def state(self):
        return {"longest": self.longest}, {}

    def restore(self, values, arrays):
        self.longest = values["longest"]
        return self


@pytest.fixture(autouse=True)
def by_length(monkeypatch):
    monkeypatch.setitem(METHODS, "by-length", "")
    monkeypatch.setattr(model, "load_method", lambda *_: ByLength)


def training(classes):
    # Of short texts 90% are of the first class, and of long ones 50%.
    texts = pl.Series(["cats"] * 1000 + ["the cats ran!"] * 1000)
    part = Labelled(texts, np.repeat([0, 1, 0, 1], [900, 100, 500, 500]), np.arange(2000))
    return Training(classes, part, part, texts.clear())


@pytest.mark.parametrize(("priors", "expected"), [("dev", [0.1, 0.5]), ("equal", [7 / 34, 0.7])])
def test_probabilities_are_calibrated_and_survive_saving(priors, expected, tmp_path):
    fitted = TextModel("by-length", priors=priors).fit(training(["a", "b"]))
    fitted.to_folder("dialect").save(tmp_path, "")
    loaded = TextModel.from_folder(ModelFolder.load(tmp_path, "dialect"))
    tokens = tokenize(pl.Series(["one", "two words"]))
    assert loaded.probabilities(tokens)[:, 1] == pytest.approx(expected, abs=0.015)
    assert (loaded.classes, loaded.classifier.longest) == (["a", "b"], 4)


def test_the_preset_stems_sentiment_only_and_gives_way_to_a_setting():
    made = TextModel("by-length", "unused=3", "paper")
    assert made.settings == {"sureness": 5.0, "unused": 3}
    assert made.fit(training(["EGY", "GLF"])).classifier.longest == 4
    assert made.fit(training(["negative", "positive"])).classifier.longest == 2
    chances = made.probabilities(tokenize(pl.Series(["and the cats!", "cats"])))
    assert chances[0] == pytest.approx(chances[1])


def test_stems():
    tokens = tokenize_stems(pl.Series(["The cats were RUNNING, #happily 😀", "", "the"]))
    assert tokens.offsets.tolist() == [0, 3, 3, 3]
    assert tokens.hashes.tolist() == hash_words(["cat", "run", "happili"]).tolist()


def test_a_class_that_dev_lacks_gets_no_offset():
    scores = np.array([[2, 0, 1], [0, 2, -np.inf], [2, 0, 1]])
    temperature, offsets = temperature_and_offsets(scores, np.array([0, 1, 0]))
    assert 0.5 < temperature < 1
    assert offsets[0] > offsets[2] == 0
    assert temperature_and_offsets(scores[:0], np.zeros(0, int))[0] == 1
