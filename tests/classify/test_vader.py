from dataclasses import replace

import polars as pl
import pytest

pytest.importorskip("vaderSentiment")

from weather_posts import training

from isogloss import IsoglossError
from isogloss.classify.vader import Vader
from isogloss.text.tokens import tokenize


def test_it_answers_in_the_order_of_the_classes():
    data = replace(training(), classes=["positive", "negative", "neutral"])
    model = Vader().restore(*Vader().fit(data).state())
    tokens = tokenize(pl.Series(["a good day", "not a good day", "a day", ""]))
    assert model.scores(tokens).argmax(axis=1).tolist() == [0, 1, 2, 2]


def test_other_classes_are_refused():
    with pytest.raises(IsoglossError, match="the labels include EGY"):
        Vader().fit(replace(training(2), classes=["EGY", "MSA"]))
