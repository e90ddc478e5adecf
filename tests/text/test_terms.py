import numpy as np
import polars as pl
import pytest

from isogloss import IsoglossError
from isogloss.text.terms import run_terms, shared_terms, word_terms
from isogloss.text.tokens import tokenize


def test_handles_are_one_word_and_not_the_word_that_they_spell():
    first, second, word = word_terms(tokenize(pl.Series(["@rain @snow rain"])))
    assert first == second != word


def test_runs_keep_their_order_and_stay_inside_a_text():
    terms, rows = run_terms(tokenize(pl.Series(["a b a b", "", "a"])), 9)
    assert np.bincount(rows).tolist() == [4 + 3 + 2 + 1, 0, 1]
    assert len(set(terms)) == len(["a", "b", "ab", "ba", "aba", "bab", "abab"])


def test_terms_are_ranked_by_authors_not_uses_and_need_ten():
    terms = np.array([1] * 50 + [2] * 10 + [3] * 11, np.uint64)
    authors = np.concatenate([np.arange(50) % 9, np.arange(10), np.arange(11)])
    assert shared_terms(terms, authors, 5).tolist() == [3, 2]
    assert shared_terms(terms, authors, 1).tolist() == [3]
    with pytest.raises(IsoglossError, match="used by 10 authors"):
        shared_terms(terms[:50], authors[:50], 5)
