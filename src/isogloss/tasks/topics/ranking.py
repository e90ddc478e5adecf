"""The words that name a group of posts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.sparse import scale_rows
from isogloss.tasks.topics.methods.base import Documents, Floats, Ints

_CANDIDATES = 60
_LEADERS = 10
_SURE_POSTS = 2.5  # a pair of words in fewer posts than this is more likely chance than habit
_STRANGERS = -0.7  # the worth of such a pair
_RELEVANCE_WORTH = 0.03  # of each nat of a word's relevance, beside its mean NPMI
_TAKEN_COST = 0.1  # of a word that leads a topic which it suits better
_ROUNDS = 3
_PLACES, _OWN_SHARE = 2, 2 / 3


def word_counts(documents: Documents, members: Floats) -> Floats:
    """The weight of each topic's posts that have each word; (posts, topics) to (words, topics)."""
    return np.asarray(documents.presence.T @ (members * documents.weights[:, None]), np.float32)


def log_lift(counts: NDArray[Any], smoothing: float | NDArray[Any]) -> Floats:
    """How much likelier each word is in each topic than overall; shape (words, topics)."""
    overall = (counts.sum(axis=1, keepdims=True) + 1e-6) / (counts.sum() + 1e-6)
    imagined = smoothing * counts.sum() / counts.shape[1] + 1
    within = (counts + imagined * overall) / (counts.sum(axis=0) + imagined)
    return np.asarray(np.log(within / overall), np.float32)


def relevance(counts: Floats) -> Floats:
    """High for words that are both common in a topic and particular to it; (words, topics)."""
    return np.asarray(counts * log_lift(counts, 0.1).clip(1e-4), np.float32)


def telling_words(documents: Documents, groups: Ints, count: int) -> Floats:
    """Weigh the words of each group of posts, shape (count, words). A group of -1 is no topic.

    Of a topic's most relevant words, the ten that are most often met together come first, so that
    they read as one subject. A word that leads two topics stays with the one that it suits best,
    unless the other has nothing nearly as good.
    """
    if not documents.counts.nnz:
        return np.zeros((count, len(documents.is_place)), np.float32)
    members = np.eye(count + 1, dtype=np.float32)[groups]
    counts = word_counts(documents, members if (groups < 0).any() else members[:, :count])
    scores = (relevance(counts) * _may_name(counts, documents.is_place))[:, :count].T
    by_word = documents.presence.T.tocsr()
    weighed = scale_rows(documents.presence, documents.weights).T.tocsr()
    total = documents.weights.sum() + 1
    candidates = [
        np.argsort(-own, kind="stable")[: min(_CANDIDATES, (own > 0).sum())] for own in scores
    ]
    pairs = [_pair_worth((weighed[each] @ by_word[each].T).toarray(), total) for each in candidates]
    is_taken = np.zeros(scores.shape, np.bool_)
    for _ in range(_ROUNDS):
        weights, claims = np.zeros_like(scores), np.zeros_like(scores)
        for topic, (own, words) in enumerate(zip(scores, candidates, strict=True)):
            worth = _RELEVANCE_WORTH * np.log(own[words]) - _TAKEN_COST * is_taken[topic, words]
            order = _last_to_go(pairs[topic], worth)
            order[:_LEADERS].sort()
            ranked = words[order]
            claims[topic, ranked[:_LEADERS]] = own[ranked[:_LEADERS]]
            weights[topic, ranked] = np.minimum.accumulate(own[ranked]) * 0.999 ** np.arange(
                len(order)
            )
        is_taken |= scores < claims.max(axis=0)
    return np.asarray(weights / weights.max(axis=1, keepdims=True).clip(1e-9), np.float32)


def _may_name(counts: Floats, is_place: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A topic may be named by two places at most, and only by ones that it has nearly to itself."""
    own = counts * (is_place[:, None] & (counts > _OWN_SHARE * counts.sum(axis=1, keepdims=True)))
    third = np.sort(own, axis=0)[-min(_PLACES + 1, len(own))]
    return np.asarray(~is_place[:, None] | (own > third))


def _pair_worth(pairs: Floats, total: float) -> Floats:
    """NPMI, as far as the counts can be trusted. The diagonal of `pairs` counts single words."""
    chance = np.outer(pairs.diagonal(), pairs.diagonal()) / total
    together = pairs.clip(1e-9)
    trust = 1 - np.exp(-together / _SURE_POSTS)
    npmi = np.log(together / chance) / np.log(total / together)
    worth = trust * npmi + (1 - trust) * _STRANGERS
    np.fill_diagonal(worth, 0)
    return np.asarray(worth, np.float32)


def _last_to_go(pairs: Floats, worth: Floats) -> NDArray[np.int64]:
    """Drop the word that is least at home among the rest, over and over. The last comes first."""
    company, worth, order = pairs.sum(axis=1), worth.copy(), []
    for others in range(len(worth) - 1, -1, -1):
        order.append(int((company / max(others, 1) + worth).argmin()))
        company -= pairs[order[-1]]
        worth[order[-1]] = np.inf
    return np.array(order[::-1], np.int64)
