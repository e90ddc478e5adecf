import numpy as np
import polars as pl

from isogloss.classify.phrases import PhraseNetwork
from isogloss.text.tokens import hash_words, tokenize


def test_a_filter_sees_the_words_on_either_side():
    # not, good; then a handle, a number, a link, any other word, and the edge.
    vectors = np.float16([[1], [2], [0], [0], [0], [0.5], [0.25]])
    before, own, after = -4, 1, 2
    network = PhraseNetwork(
        hash_words(["not", "good"]),
        vectors,
        filters=np.float32([[before, own, after]]),
        bias=np.float32([0.5]),
        output=np.float32([[1, 0], [0, 1]]),
        offsets=np.float32([0, 10]),
    )
    scores = network.scores(tokenize(pl.Series(["not good", "", "good zebra"])))
    # not: -1 + 1 + 4 + 0.5, then good: below 0. good: -1 + 2 + 1 + 0.5, then zebra: below 0.
    np.testing.assert_allclose(scores, [[4.5, 10 + 4.5 / 5], [0, 10], [2.5, 10 + 2.5 / 5]])
