"""How well topics read. `leaders` holds each topic's best words' columns, shape (topics, words)."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

TOP_WORDS = 10
_PERSISTENCE = 0.9
_NEVER = 1e-12  # stands in for the share of a pair that no post has

Leaders = NDArray[np.int64]


class Coherence:
    """NPMI (Bouma 2009) of each pair of a topic's words, with the post as the window:
    ln(P(a, b) / P(a) P(b)) / -ln P(a, b). A pair with a word that no post has scores -1."""

    def __init__(self, leaders: Leaders, presence: csr_array) -> None:
        firsts, seconds = (
            leaders[:, side].ravel() for side in np.triu_indices(leaders.shape[1], 1)
        )
        by_word = csr_array(presence.T)
        self.topics, self.firsts, self.seconds = len(leaders), by_word[firsts], by_word[seconds]
        self.both = self.firsts * self.seconds

    def by_topic(self) -> NDArray[np.float64]:
        return self.by_pair().reshape(self.topics, -1).mean(axis=1)  # type: ignore[no-any-return]

    def by_pair(self, kept: NDArray[np.bool_] | None = None) -> NDArray[np.float64]:
        """Score every pair in the `kept` posts, or in all of them."""
        kept = np.ones(self.both.shape[1], np.bool_) if kept is None else kept
        share = kept / kept.sum()
        apart = (self.firsts @ share) * (self.seconds @ share)
        together = (self.both @ share).clip(_NEVER, 1 - _NEVER)
        npmi = np.log(together / apart.clip(_NEVER**2)) / -np.log(together)
        return np.where(apart > 0, npmi, -1)


def distinct_share(leaders: Leaders) -> float:
    return len(np.unique(leaders)) / leaders.size


def inverted_overlap(leaders: Leaders) -> float | None:
    """One less the mean extrapolated rank-biased overlap (Webber et al. 2010) of pairs of topics:
    RBO = A_k p^k + (1 - p) / p * sum of A_d p^d, where A_d is the share common to the top d."""
    depths = np.arange(1, leaders.shape[1] + 1)
    overlaps = []
    for first, second in combinations(leaders, 2):
        here, there = np.nonzero(first[:, None] == second)
        shared = np.cumsum(np.bincount(np.maximum(here, there), minlength=len(depths))) / depths
        terms = shared * _PERSISTENCE**depths
        overlaps.append(terms[-1] + (1 - _PERSISTENCE) / _PERSISTENCE * terms.sum())
    return 1 - float(np.mean(overlaps)) if overlaps else None


def embedding_coherence(vectors: NDArray[Any]) -> float:
    """The mean cosine of a topic's pairs of words (Ding et al. 2018); (topics, words, width)."""
    units = vectors / np.linalg.norm(vectors, axis=2, keepdims=True).clip(1e-9)
    firsts, seconds = np.triu_indices(vectors.shape[1], 1)
    return float((units @ units.transpose(0, 2, 1))[:, firsts, seconds].mean())


def agreement(first: NDArray[Any], second: NDArray[Any]) -> float:
    """The mutual information of two groupings of the same posts, over their mean entropy (NMI)."""
    one, other = (np.unique(groups, return_inverse=True)[1] for groups in (first, second))
    apart, jointly = _entropy(one) + _entropy(other), _entropy(one * (other.max() + 1) + other)
    return 2 * (apart - jointly) / apart if apart > 0 else 1.0


def _entropy(groups: NDArray[Any]) -> float:
    shares = np.unique(groups, return_counts=True)[1] / len(groups)
    return float(-(shares * np.log(shares)).sum())
