import numpy as np
import polars as pl
import pytest

pytest.importorskip("torch")

from isogloss.nn.vocabulary import Sequences, Vocabulary
from isogloss.text.tokens import tokenize


def test_texts_are_numbered_cut_and_padded():
    corpus = tokenize(pl.Series(["rain today"] * 10 + ["rain hail"]))
    words = Vocabulary.fit(corpus, np.arange(11), 100)
    parts = (["Today hail rain rain"], ["", "rain"])
    texts = Sequences.joined([words.encode(tokenize(pl.Series(part))) for part in parts])
    numbers, lengths = texts.padded(np.array([2, 0, 1]), max_words=3)
    assert len(words) == 4
    assert numbers.tolist() == [[2, 0, 0], [3, 1, 2], [0, 0, 0]]
    assert lengths.tolist() == [1, 3, 1]
