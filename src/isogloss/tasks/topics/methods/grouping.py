"""Merging and splitting groups of posts. `posts` holds unit vectors, shape (posts, factors)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.sparse import from_entries
from isogloss.tasks.topics.methods.base import Documents, Floats, Ints
from isogloss.tasks.topics.ranking import relevance, word_counts


def renumbered(groups: NDArray[Any]) -> Ints:
    """Close the gaps that empty groups leave."""
    return np.unique(groups, return_inverse=True)[1].astype(np.int32)


def merged(posts: Floats, weights: Floats, count: int, smallest: float) -> Ints:
    """Start from each post's strongest factor, and join the groups that lose the least by it
    (Ward's method, with cosines) until `count` are left. Returns each post's group."""
    groups = renumbered(posts.argmax(axis=1))
    members = from_entries(groups, np.arange(len(posts)), weights, (groups.max() + 1, len(posts)))
    sums, sizes = (members @ posts).astype(np.float64), members.sum(axis=1)
    while len(sums) > count:
        products = sums @ sums.T
        squares = products.diagonal()
        apart = np.sqrt(squares[:, None]) + np.sqrt(squares)
        losses = apart - np.sqrt(squares[:, None] + squares + 2 * products)
        np.fill_diagonal(losses, np.inf)
        if sizes.min() < smallest:
            losses[:, np.arange(len(sums)) != sizes.argmin()] = np.inf
        kept, lost = divmod(int(losses.argmin()), len(sums))
        sums[kept], sizes[kept] = sums[kept] + sums[lost], sizes[kept] + sizes[lost]
        sums, sizes = np.delete(sums, lost, axis=0), np.delete(sizes, lost)
        groups[groups == lost] = kept
        groups -= groups > lost
    return groups


def split_up_to(count: int, groups: Ints, posts: Floats, weights: Floats) -> Ints:
    """Halve the most scattered group along its longest axis, until there are `count`."""
    groups = renumbered(groups)
    for new in range(groups.max() + 1, count):
        members = from_entries(groups, np.arange(len(posts)), weights, (new, len(posts)))
        scatter = members.sum(axis=1) - np.linalg.norm(members @ posts, axis=1)
        rows = np.flatnonzero(groups == scatter.argmax())
        centred = posts[rows] - posts[rows].mean(axis=0)
        axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]
        groups[rows[centred @ axis > 1e-6]] = new
    return groups


def twins(documents: Documents, groups: Ints) -> tuple[int, int] | None:
    """The two groups that share the most of their ten leading words, if that is half or more."""
    scores = relevance(word_counts(documents, np.eye(groups.max() + 1, dtype=np.float32)[groups]))
    leading = np.zeros_like(scores)
    np.put_along_axis(leading, np.argsort(-scores, axis=0)[:10], 1, axis=0)
    leading *= scores > 0.05 * scores.max(axis=0)
    shared = np.triu(leading.T @ leading / np.maximum(leading.sum(axis=0), 1), 1)
    first, second = divmod(int(shared.argmax()), len(shared))
    return (first, second) if shared[first, second] >= 0.5 else None
