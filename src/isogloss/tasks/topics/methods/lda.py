"""Latent Dirichlet allocation (Blei, Ng and Jordan 2003), by tomotopy's Gibbs sampler."""

from itertools import pairwise
from typing import Self

import numpy as np
import tomotopy

from isogloss.progress import track
from isogloss.tasks.topics.methods.base import Documents, Floats, TopicMethod, check_positive
from isogloss.tasks.topics.methods.mixtures import mixtures

_STRIDE = 50  # iterations between reports of progress


class LatentDirichlet(TopicMethod):
    def __init__(
        self,
        *,
        topics: int | None = None,
        seed: int = 0,
        iterations: int = 500,
        alpha: float = 0.1,
        eta: float = 0.01,
    ) -> None:
        super().__init__(topics=topics, seed=seed)
        check_positive(iterations=iterations, alpha=alpha, eta=eta)
        self.iterations, self.alpha, self.eta = iterations, alpha, eta

    def fit(self, documents: Documents) -> Self:
        count = self.topic_count(documents)
        model = tomotopy.LDAModel(k=count, alpha=self.alpha, eta=self.eta, seed=self.seed % 2**31)
        for words in word_lists(documents.thinned()):
            model.add_doc(words)
        starts = range(0, self.iterations, _STRIDE)
        for done in track(starts, "Sampling topics", len(starts)):
            # With more workers, the same seed gives other topics.
            model.train(min(_STRIDE, self.iterations - done), workers=1)
        self.word_weights = np.zeros((count, documents.counts.shape[1]), np.float32)
        columns = list(map(int, model.used_vocabs))
        self.word_weights[:, columns] = [model.get_topic_word_dist(n) for n in range(count)]
        self.arrays = {"chances": self.word_weights.T, "prior": np.array(model.alpha, np.float32)}
        return self

    def scores(self, documents: Documents) -> Floats:
        return mixtures(documents, self.arrays["chances"], self.arrays["prior"])


def word_lists(documents: Documents) -> list[list[str]]:
    """Each post's words as tomotopy takes them: here, the numbers of their columns."""
    counts = documents.counts
    times = counts.data.astype(int)
    words = np.repeat(counts.indices, times).astype(str).tolist()
    ends = np.concatenate([[0], np.cumsum(times)])[counts.indptr]
    return [words[start:end] for start, end in pairwise(ends)]
