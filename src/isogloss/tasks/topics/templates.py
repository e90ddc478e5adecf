"""Keep reposts, spam templates and prolific accounts from taking over the topics."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.text.ngrams import MULTIPLIER
from isogloss.text.tokens import HASHTAG, Tokens

_PHRASE = 5  # words; people seldom share a run this long by chance
_FEW_POSTS, _COPIED = 10, 0.25


def phrases(tokens: Tokens) -> pl.DataFrame:
    """Return `row` and `phrase`: a hash of each run of five words, or of all a text has."""
    is_word = tokens.kinds <= HASHTAG
    hashes, rows = tokens.hashes[is_word], tokens.rows[is_word]
    padded_hashes = np.concatenate([hashes, np.zeros(_PHRASE, np.uint64)])
    padded_rows = np.concatenate([rows, np.full(_PHRASE, -1)])
    runs = np.zeros(len(hashes), np.uint64)
    for step in range(_PHRASE):
        inside = padded_rows[step : step + len(rows)] == rows
        runs = runs * MULTIPLIER + padded_hashes[step : step + len(rows)] * inside
    kept = inside | (np.diff(rows, prepend=-1) > 0)
    return pl.DataFrame({"row": rows[kept], "phrase": runs[kept]})


def post_weights(tokens: Tokens, authors: pl.Series) -> NDArray[np.float32]:
    """Return a weight up to 1 for each post: less, the more posts share its wording or author."""
    shared = phrases(tokens).with_columns(pl.len().over("phrase"))
    copies = np.ones(len(tokens), np.uint32)
    np.maximum.at(copies, shared["row"].to_numpy(), shared["len"].to_numpy())
    by_author = pl.DataFrame({"author": authors}).select(pl.len().over("author")).to_series()
    crowd = np.maximum(np.maximum(copies / 2, by_author.to_numpy() / 5), 1)
    return np.asarray(1 / crowd, np.float32)


def are_template_words(presence: csr_array, weights: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Find the words that few posts have, apart from copies; shape (words,).

    They are judged beside the usual word, so that a collection of nothing but copies keeps some.
    """
    uses = presence.T @ weights
    originality = uses / presence.sum(axis=0).clip(1)
    usual = np.median(originality) if len(uses) else 0
    return np.asarray((uses < _FEW_POSTS) & (originality < _COPIED * usual))


def without_near_duplicates(tokens: Tokens) -> NDArray[np.bool_]:
    """Whether under a third of each text's runs of five words are in an earlier text."""
    runs = phrases(tokens).with_columns(is_old=pl.col("row") > pl.min("row").over("phrase"))
    repeats = runs.group_by("row").agg(pl.mean("is_old")).filter(pl.col("is_old") >= 1 / 3)
    kept = np.ones(len(tokens), np.bool_)
    kept[repeats["row"].to_numpy()] = False
    return kept
