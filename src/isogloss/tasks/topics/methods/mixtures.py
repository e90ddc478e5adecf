"""Each post's mixture of topics, given the topics' words."""

from typing import Any

import numpy as np

from isogloss.compiled import kernel
from isogloss.stats.sparse import parts
from isogloss.tasks.topics.methods.base import Documents, Floats, Ints

_STEPS = 12


def mixtures(documents: Documents, chances: Floats, prior: Floats) -> Floats:
    """Return shape (posts, topics), from `chances` (words, topics) and a Dirichlet `prior`."""
    ones, spans = np.ones(len(documents), np.float32), np.zeros(len(documents), np.int32)
    return _fit(*parts(documents.counts), ones, spans, np.array(chances[None]), np.array(prior))[0]  # type: ignore[no-any-return]


def expected_counts(documents: Documents, spans: Ints, chances: Floats, prior: Floats) -> Floats:
    """How often each topic wrote each word in each span of time; (spans, words, topics), as is
    `chances`. `spans` has each post's."""
    weights = np.array(documents.weights)
    return _fit(*parts(documents.counts), weights, spans, chances, prior)[1]  # type: ignore[no-any-return]


@kernel(fastmath=True)
def _fit(
    offsets: Any, columns: Any, counts: Any, weights: Any, spans: Any, chances: Any, prior: Any
) -> tuple[Any, Any]:
    shares = np.ones((len(weights), len(prior)), np.float32)
    expected, totals = np.zeros_like(chances), np.empty_like(prior)
    for post in range(len(weights)):
        share = shares[post]
        for step in range(_STEPS):
            totals[:] = prior
            for entry in range(offsets[post], offsets[post + 1]):
                chance, total = chances[spans[post], columns[entry]], np.float32(1e-30)
                for topic in range(len(share)):
                    total += share[topic] * chance[topic]
                scale = counts[entry] / total
                for topic in range(len(share)):
                    totals[topic] += scale * share[topic] * chance[topic]
                if step == _STEPS - 1:
                    out = expected[spans[post], columns[entry]]
                    for topic in range(len(share)):
                        out[topic] += weights[post] * scale * share[topic] * chance[topic]
            scale = 1 / totals.sum()
            for topic in range(len(share)):
                share[topic] = totals[topic] * scale
    return shares, expected
