from itertools import product

import numpy as np
import polars as pl
import pytest

pytest.importorskip("torch")
pytest.importorskip("gensim")

from isogloss.nn.device import seeded
from isogloss.nn.spelling import Char2vec, Mimick
from isogloss.nn.vocabulary import Sequences

STEMS = ["".join(letters) for letters in product("abcdefg", repeat=3)]
WORDS = pl.Series([stem + ending for ending in ("ing", "ly") for stem in STEMS])
ALPHABET = np.array([ord(letter) for letter in " abcdefgilny"], np.uint64)
UNSEEN = pl.Series(["gabbing", "gabbly"])
ENDINGS = np.repeat(np.array([[1, -1], [-1, 1]], np.float32), len(STEMS), axis=0)


def test_mimick_gives_an_unseen_word_the_vector_of_words_like_it():
    with seeded(0):
        mimick = Mimick(ALPHABET, 2, 8)
    mimick.imitate(WORDS, ENDINGS, seed=0)
    assert mimick.vectors(UNSEEN) == pytest.approx(ENDINGS[[0, -1]], abs=0.5)


def test_char2vec_learns_which_contexts_an_ending_has():
    random = np.random.default_rng(0)
    words = np.r_[random.permutation(len(STEMS)), len(STEMS) + random.permutation(len(STEMS))]
    with seeded(0):
        speller = Char2vec(ALPHABET, 2, 8)
    corpus = Sequences(words, np.arange(0, len(words) + 1, 7))
    speller.predict_contexts(WORDS, corpus, ENDINGS, window=3, seed=0)
    leanings = speller.vectors(UNSEEN) @ [1, -1]
    assert leanings[0] > 0.1 and leanings[1] < -0.1
