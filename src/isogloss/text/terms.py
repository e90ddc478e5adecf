"""Words and runs of words as a model may keep them: never a handle, never one of few authors."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.errors import IsoglossError
from isogloss.privacy import MIN_AUTHORS
from isogloss.text.ngrams import MULTIPLIER
from isogloss.text.tokens import MENTION, Tokens

_ANY_HANDLE = np.uint64(MENTION)


def word_terms(tokens: Tokens) -> NDArray[np.uint64]:
    """Return each token's hash, with all handles as one word."""
    return np.where(tokens.kinds == MENTION, _ANY_HANDLE, tokens.hashes)


def run_terms(tokens: Tokens, longest: int) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
    """Return the hash and the text of every run of up to `longest` tokens."""
    words = runs = word_terms(tokens)
    terms, rows = [words], [tokens.rows]
    for more in range(1, min(longest, int(np.diff(tokens.offsets).max(initial=0)))):
        runs = runs[:-1] * MULTIPLIER + words[more:]
        in_one_text = tokens.rows[:-more] == tokens.rows[more:]
        terms.append(runs[in_one_text])
        rows.append(tokens.rows[more:][in_one_text])
    return np.concatenate(terms), np.concatenate(rows)


def shared_terms(
    terms: NDArray[np.uint64], authors: NDArray[np.int64], size: int
) -> NDArray[np.uint64]:
    """Return the `size` terms of the most authors, given each use of a term and its author."""
    shared = (
        pl.DataFrame({"term": terms, "author": authors})
        .unique()
        .group_by("term")
        .len()
        .filter(pl.col("len") >= MIN_AUTHORS)
        .sort("len", "term", descending=True)
    )
    if shared.is_empty():
        raise IsoglossError(
            f"No word of the training posts was used by {MIN_AUTHORS} authors, and a model keeps "
            "no rarer word. Give posts by more authors."
        )
    return shared["term"].head(size).to_numpy().copy()
