"""Non-negative matrix factorisation of TF-IDF, by scikit-learn."""

import warnings
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from isogloss.errors import IsoglossError
from isogloss.stats.sparse import scale_rows, times_dense
from isogloss.tasks.topics.methods.base import Documents, Floats, TopicMethod, check_positive
from isogloss.tasks.topics.methods.factors import unit_rows

_STEPS = 30


class Factorisation(TopicMethod):
    def __init__(self, *, topics: int | None = None, seed: int = 0, iterations: int = 200) -> None:
        super().__init__(topics=topics, seed=seed)
        check_positive(iterations=iterations)
        self.iterations = iterations

    def fit(self, documents: Documents) -> Self:
        count = self.topic_count(documents)
        if count > min(documents.counts.shape):
            raise IsoglossError(
                f"--topics {count}: nmf needs as many posts and words. "
                f"Give {min(documents.counts.shape)} or fewer."
            )
        self.arrays["rarity"] = 1 - np.log(documents.shares.clip(1e-6))
        model = NMF(count, init="nndsvda", max_iter=self.iterations, random_state=self.seed % 2**32)
        # The number of iterations is a budget, and the leading words settle well within it.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(scale_rows(self._weighed(documents), np.sqrt(documents.weights)))
        self.word_weights = self.arrays["components"] = unit_rows(model.components_)
        return self

    def scores(self, documents: Documents) -> Floats:
        """Lee and Seung's updates, a fixed number, so that no post depends on its batch."""
        components = self.arrays["components"]
        overlaps = components @ components.T
        loadings = targets = times_dense(self._weighed(documents), components.T)
        for _ in range(_STEPS):
            loadings = loadings * targets / (loadings @ overlaps + 1e-9)
        return loadings

    def _weighed(self, documents: Documents) -> csr_array:
        return csr_array(normalize(documents.counts * self.arrays["rarity"]))
