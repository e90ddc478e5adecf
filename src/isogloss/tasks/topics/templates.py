"""Keep reposts, spam templates and prolific accounts from taking over the topics."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.text.tokens import HASHTAG, Tokens

_PHRASE = 5  # words; people seldom share a run this long by chance
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def post_weights(tokens: Tokens, authors: pl.Series) -> NDArray[np.float32]:
    """Return a weight up to 1 for each post: less, the more posts share its wording or author."""
    is_word = tokens.kinds <= HASHTAG
    hashes, rows = tokens.hashes[is_word], tokens.rows[is_word]
    count = max(len(hashes) - _PHRASE + 1, 0)
    phrases = np.zeros(count, np.uint64)
    for step in range(_PHRASE):
        phrases = phrases * _MULTIPLIER + hashes[step : step + count]
    whole = rows[:count] == rows[_PHRASE - 1 :]
    shared = pl.DataFrame({"phrase": phrases[whole]}).select(pl.len().over("phrase")).to_series()
    copies = np.ones(len(tokens), np.uint32)
    np.maximum.at(copies, rows[:count][whole], shared.to_numpy())
    by_author = pl.DataFrame({"author": authors}).select(pl.len().over("author")).to_series()
    crowd = np.maximum(np.maximum(copies / 2, by_author.to_numpy() / 5), 1)
    return np.asarray(crowd**-0.75, np.float32)
