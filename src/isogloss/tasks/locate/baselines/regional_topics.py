"""Topics with regional variants (Eisenstein et al. 2010), by mean-field variational EM.

variant[region, topic] ~ N(base[topic], variance[topic])
theta[text] ~ Dirichlet(alpha), and each word ~ softmax(variant[the text's region, its topic])
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import digamma

from isogloss.compiled import kernel
from isogloss.progress import track
from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import parts, with_values
from isogloss.tasks.locate.cells import Floats

_ALPHA = 0.2
_PASSES = 4  # over each text, for each round
_NEWTON_STEPS = 3
_IMAGINED_USES = 0.1
_VARIANCES = (1e-4, 10)


@dataclass(frozen=True)
class RegionalTopics:
    base: Floats  # (words, topics) probabilities
    variants: Floats  # (regions, words, topics) exp of the expected log-probabilities

    @classmethod
    def fit(
        cls, counts: csr_array, regions: NDArray[np.int64], topics: int, rounds: int, seed: int
    ) -> "RegionalTopics":
        """`counts` is (texts, words), and `regions` gives each text's."""
        noise = np.random.default_rng(seed).gamma(20, size=(counts.shape[1], topics))
        base = _normalised(noise * (counts.sum(axis=0)[:, None] + _IMAGINED_USES))
        shifts = np.zeros((regions.max() + 1, *base.shape), np.float32)
        variants, variance = base + shifts, np.ones(topics, np.float32)
        mixes = np.ones((len(regions), topics), np.float32)
        for _ in track(range(rounds), "Fitting regional topics", rounds):
            mixes, shares = _shares(counts, regions, variants, mixes)
            uses = _gather(*parts(counts), regions, shares, np.zeros_like(shifts))
            base = _normalised(uses.sum(axis=0) + _IMAGINED_USES)
            totals = uses.sum(axis=1, keepdims=True)
            for _ in range(_NEWTON_STEPS):
                expected = totals * _normalised(base * np.exp(shifts))
                precision = expected + 1 / variance
                shifts += ((uses - expected - shifts / variance) / precision).clip(-1, 1)
            # MacKay's update has the fixed point of EM's, and reaches it in far fewer rounds.
            determined = (expected / precision).sum(axis=(0, 1))
            variance = ((shifts**2).sum(axis=(0, 1)) / (determined + 1e-6)).clip(*_VARIANCES)
            variants = _normalised(base * np.exp(shifts))
        # An unsure variant has a lower expected log-probability. Without that, the smallest
        # region, which is nearly the base, would win every long text.
        return cls(base, variants / (variants * np.exp(0.5 / precision)).sum(axis=1, keepdims=True))

    def log_likelihoods(self, counts: csr_array) -> Floats:
        """Return (texts, regions), with the words' topics inferred from the base topics."""
        texts, topics = counts.shape[0], self.base.shape[1]
        mixes, nowhere = np.ones((texts, topics), np.float32), np.zeros(texts, np.int64)
        for _ in range(3):
            mixes, shares = _shares(counts, nowhere, self.base[None], mixes)
        by_topic = [
            with_values(counts, counts.data * shares[:, topic])
            @ np.log(self.variants[..., topic].T)
            for topic in range(topics)
        ]
        return np.asarray(np.sum(by_topic, axis=0))


def _normalised(weights: NDArray[Any]) -> Floats:
    return np.asarray(weights / weights.sum(axis=-2, keepdims=True), np.float32)


def _shares(
    counts: csr_array, regions: NDArray[np.int64], variants: Floats, mixes: Floats
) -> tuple[Floats, Floats]:
    """Return each text's Dirichlet (texts, topics), and each entry's topics (entries, topics)."""
    for _ in range(_PASSES):
        mixes, shares = _assign(*parts(counts), regions, variants, softmax(digamma(mixes)))
    return mixes, shares


@kernel(fastmath=True)
def _assign(
    offsets: Any, words: Any, counts: Any, regions: Any, variants: Any, leanings: Any
) -> Any:
    topics = leanings.shape[1]
    mixes = np.full(leanings.shape, _ALPHA, np.float32)
    shares = np.empty((len(words), topics), np.float32)
    for text in range(len(regions)):
        for entry in range(offsets[text], offsets[text + 1]):
            chances, total = variants[regions[text], words[entry]], 1e-30
            for topic in range(topics):
                shares[entry, topic] = leanings[text, topic] * chances[topic]
                total += shares[entry, topic]
            for topic in range(topics):
                shares[entry, topic] /= total
                mixes[text, topic] += counts[entry] * shares[entry, topic]
    return mixes, shares


@kernel(fastmath=True)
def _gather(offsets: Any, words: Any, counts: Any, regions: Any, shares: Any, uses: Any) -> Any:
    for text in range(len(regions)):
        for entry in range(offsets[text], offsets[text + 1]):
            for topic in range(shares.shape[1]):
                uses[regions[text], words[entry], topic] += counts[entry] * shares[entry, topic]
    return uses
