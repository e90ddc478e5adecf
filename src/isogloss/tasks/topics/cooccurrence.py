"""The default topic method: cluster posts by the company that their words keep.

Posts are too short to share many words, so each word first gets a vector from the words that it
occurs with. Posts are clustered on those vectors, and the clusters are then sharpened as a mixture
of word distributions, which also assigns new posts.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from isogloss.stats.softmax import softmax

Floats = NDArray[np.float32]

_DIMENSIONS = 60
_RESTARTS = 4
_CLUSTERED_POSTS = 15_000
_KEYWORD_SHARE = 0.2


class CooccurrenceTopics:
    word_scores: Floats  # (words, topics) log-ratios, which assign posts
    relevance: Floats  # (words, topics) for naming topics

    def __init__(self, *, topics: int, merge_alike: bool = False, seed: int = 0) -> None:
        self.topics = topics
        self.merge_alike = merge_alike
        self.seed = seed

    def fit(self, presence: csr_array, weights: Floats) -> Self:
        """Learn from words present in posts, shape (posts, words), and the posts' weights."""
        random = np.random.default_rng(self.seed)
        share = presence.T @ weights / weights.sum()
        association = _association(presence, weights)
        # The words that a collection was searched by are everywhere, and go with nothing.
        is_keyword = (share > _KEYWORD_SHARE) & (association.max(axis=1) < 0.25)
        self.usable = ~is_keyword if not is_keyword.all() else is_keyword
        vectors = _word_vectors(association, random) * self.usable[:, None]
        posts = _unit(presence @ (vectors * np.log1p(1 / share)[:, None]))
        weights = weights * posts.any(axis=1)
        centres = self._centres(posts, weights, random)
        members = np.eye(len(centres), dtype=np.float32)[(posts @ centres.T).argmax(axis=1)]
        while True:
            members = self._sharpen(presence, members, weights, association)
            twins = _twins(self.relevance) if self.merge_alike else None
            if twins is None:
                break
            members[:, twins[0]] += members[:, twins[1]]
            members = np.delete(members, twins[1], axis=1)
        order = np.argsort(-(weights @ members), kind="stable")
        self.word_scores, self.relevance = self.word_scores[:, order], self.relevance[:, order]
        return self

    def _sharpen(
        self, presence: csr_array, members: Floats, weights: Floats, association: Floats
    ) -> Floats:
        """A few rounds of expectation-maximisation; `members` has shape (posts, topics)."""
        for _ in range(3):
            counts = presence.T @ (members * weights[:, None]) * self.usable[:, None]
            self.word_scores = _log_lift(counts) * self.usable[:, None]
            members = softmax(2 * (presence @ self.word_scores))
        self.relevance = _relevance(counts, self.word_scores, association, self.usable)
        return members

    def assign(self, presence: csr_array) -> NDArray[np.int32]:
        """Return each post's topic, or -1 for a post with none of the words."""
        scores = presence @ self.word_scores
        return np.where(scores.any(axis=1), scores.argmax(axis=1), -1).astype(np.int32)

    def _centres(self, posts: Floats, weights: Floats, random: np.random.Generator) -> Floats:
        chances = weights.astype(float) / weights.sum(dtype=float) if weights.any() else None
        sample = posts[random.choice(len(posts), min(4 * len(posts), _CLUSTERED_POSTS), p=chances)]
        tries = [
            _k_means(sample, _spread_starts(sample, self.topics, random)) for _ in range(_RESTARTS)
        ]
        return max(tries, key=lambda found: (sample @ found.T).max(axis=1).sum())


def _twins(relevance: Floats) -> tuple[int, int] | None:
    """The two topics that share the most of their ten leading words, if that is half or more."""
    leading = np.zeros_like(relevance)
    np.put_along_axis(leading, np.argsort(-relevance, axis=0)[:10], 1, axis=0)
    leading *= relevance > 0.05 * relevance.max(axis=0)
    shared = np.triu(leading.T @ leading / np.maximum(leading.sum(axis=0), 1), 1)
    first, second = divmod(int(shared.argmax()), len(shared))
    return (first, second) if shared[first, second] >= 0.5 else None


def _unit(rows: NDArray[Any]) -> Floats:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.maximum(lengths, 1e-9), np.float32)


def _association(presence: csr_array, weights: Floats) -> Floats:
    """Positive NPMI of each pair of words, shrunk where it rests on few posts; (words, words)."""
    pairs = (presence.T @ (diags_array(weights) @ presence)).tocoo()
    total, alone = weights.sum() + 1, pairs.diagonal()
    joint = pairs.data / total
    npmi = np.log(joint * total**2 / (alone[pairs.row] * alone[pairs.col])) / -np.log(joint)
    association = np.zeros(pairs.shape, np.float32)
    association[pairs.row, pairs.col] = npmi.clip(0) * pairs.data / (pairs.data + 2)
    np.fill_diagonal(association, 0)
    return association


def _word_vectors(association: Floats, random: np.random.Generator) -> Floats:
    """The leading eigenvectors, by subspace iteration; shape (words, dimensions)."""
    matrix = association + np.diag(association.max(axis=1) + 1e-3)
    basis = random.standard_normal((len(matrix), min(_DIMENSIONS + 20, len(matrix))), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(matrix @ (matrix @ basis))[0]
    values, rotation = np.linalg.eigh(basis.T @ matrix @ basis)
    vectors = basis @ rotation[:, -_DIMENSIONS:] * np.sqrt(values[-_DIMENSIONS:].clip(0))
    # Without the mean, posts would cluster by how ordinary their words are.
    return np.asarray(vectors - vectors.mean(axis=0), np.float32)


def _spread_starts(posts: Floats, count: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007), by cosine distance."""
    starts, gaps = [], np.full(len(posts), 2.0)
    for _ in range(count):
        options = posts[random.choice(len(posts), 8, p=gaps / gaps.sum())]
        after = np.minimum(gaps, (1 - options @ posts.T).clip(1e-9))
        best = after.sum(axis=1).argmin()
        starts.append(options[best])
        gaps = after[best]
    return np.array(starts)


def _k_means(posts: Floats, centres: Floats) -> Floats:
    rows, ones = np.arange(len(posts) + 1), np.ones(len(posts), np.float32)
    for _ in range(20):
        nearest = (posts @ centres.T).argmax(axis=1)
        members = csr_array((ones, nearest, rows), shape=(len(posts), len(centres)))
        centres = _unit(members.T @ posts + 1e-6 * centres)
    return centres


def _log_lift(counts: NDArray[Any]) -> Floats:
    """How much likelier each word is in each topic than overall; shape (words, topics)."""
    overall = (counts.sum(axis=1, keepdims=True) + 1e-6) / (counts.sum() + 1e-6)
    smoothing = 0.1 * counts.sum() / counts.shape[1] + 1
    within = (counts + smoothing * overall) / (counts.sum(axis=0) + smoothing)
    return np.asarray(np.log(within / overall), np.float32)


def _relevance(
    counts: NDArray[Any], lift: Floats, association: Floats, usable: NDArray[np.bool_]
) -> Floats:
    """Score words for naming each topic: common in it, particular to it, and at home among the
    other such words. Shape (words, topics)."""
    relevance = np.sqrt(counts) * lift.clip(0) ** 1.5
    for _ in range(2):
        leaders = relevance >= np.sort(relevance, axis=0)[-min(12, len(relevance))]
        company = association @ leaders.astype(np.float32)
        relevance = np.sqrt(counts) * lift.clip(0) ** 1.5 * (company + 0.05)
    return np.asarray(np.where(usable[:, None], relevance + 1e-6 * counts, -1), np.float32)
