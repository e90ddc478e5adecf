"""The words that a collection was searched by. They are in every topic, so they tell none apart."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.tasks.topics.association import association

_COMMON, _VERY_COMMON = 0.1, 0.3  # of the posts
_EVERYWHERE = 0.8  # of the uses of other words
_UNATTACHED = 0.25  # the NPMI with its closest companion
_ROOT_LETTERS = 5


def are_search_words(
    words: pl.Series, presence: csr_array, weights: NDArray[np.float32], is_tag: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Find the common words that turn up beside nearly every other word, and their spin-offs.

    `is_tag` says which words are mostly written as hashtags.
    """
    uses = presence.T @ weights
    share = uses / max(weights.sum(), 1)
    common = np.flatnonzero(share > _COMMON)
    beside = presence.T @ (presence[:, common].toarray() * weights[:, None])
    is_usual = beside >= 0.4 * np.outer(uses, share[common])
    # Common words may exclude each other, as #covid19 and #coronavirus do, so they have no vote.
    votes = uses * (share <= _COMMON) if 2 * len(common) < len(words) else uses
    closest = association(presence, weights, common).max(axis=1, initial=0)
    found = np.zeros(len(words), np.bool_)
    found[common] = (votes @ is_usual > _EVERYWHERE * votes.sum()) & (
        (share[common] > _VERY_COMMON) | (closest < _UNATTACHED)
    )
    roots = words.filter(found).str.replace(r"[\d_]+$", "")
    for root in roots.filter(roots.str.len_chars() >= _ROOT_LETTERS):
        # "covid_19" and #CovidUpdate spin off from "covid", but not "supermarket" from "market".
        found |= words.str.contains(f"^{pl.escape_regex(root)}[\\d_]*$").to_numpy()
        found |= words.str.contains(root, literal=True).to_numpy() & is_tag
    # If most words are everywhere, the collection simply has one subject.
    return found if 2 * found.sum() < len(words) else np.zeros_like(found)
