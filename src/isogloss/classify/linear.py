"""Logistic regression over hashed n-grams and lexicon features."""

from dataclasses import asdict
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.classify.lexicon import FEATURES, Lexicon
from isogloss.model_folder import ModelFolder
from isogloss.stats.softmax import softmax
from isogloss.text.ngrams import Ngrams
from isogloss.text.tokens import Tokens

Floats = NDArray[np.float32]
DEFAULT_NGRAMS = Ngrams(bits=19, shortest=4, longest=4)


class LinearClassifier:
    """Classes weigh equally in training, so the labelled sample's mix sets no prior."""

    def __init__(
        self,
        *,
        ngrams: Ngrams = DEFAULT_NGRAMS,
        lexicon: Lexicon | None = None,
        penalty: float = 0.7,
    ) -> None:
        self.ngrams = ngrams
        self.lexicon = lexicon or Lexicon.empty()
        self.penalty = penalty
        self.classes: list[str] = []

    def fit(self, tokens: Tokens, labels: pl.Series) -> Self:
        from scipy.optimize import minimize  # slow to import, and scoring never needs it

        self.classes = labels.unique().sort().to_list()
        truth = labels.to_dummies().select(f"{labels.name}_{c}" for c in self.classes).to_numpy()
        weights = truth @ (len(labels) / len(self.classes) / truth.sum(axis=0))
        counts, lengths, dense = self._features(tokens)
        counts.sum_duplicates()
        used = np.flatnonzero(np.bincount(counts.indices) > 1)
        counts = counts[:, used]
        scale = _class_contrast((counts > 0).T @ (truth * weights[:, None]))
        sparse = csr_array(counts.multiply(scale).multiply(1 / lengths), dtype=np.float32)

        def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            table = flat.reshape(-1, len(self.classes)).astype(np.float32)
            grams = table[: len(used)]
            chances = softmax(sparse @ grams + dense @ table[len(used) :])
            error = ((chances - truth) * weights[:, None]).astype(np.float32)
            value = -weights @ np.log((chances * truth).sum(axis=1) + 1e-12)
            slope = np.vstack([sparse.T @ error + self.penalty * grams, dense.T @ error])
            return value + self.penalty / 2 * np.square(grams, dtype=float).sum(), slope.ravel()

        start = np.zeros((len(used) + FEATURES + 1) * len(self.classes))
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150})
        table = found.x.reshape(-1, len(self.classes)).astype(np.float32)
        self.gram_weights: Floats = np.zeros((self.ngrams.size, len(self.classes)), np.float32)
        self.gram_weights[used] = table[: len(used)] * scale[:, None]
        self.dense_weights: Floats = table[len(used) :]
        return self

    def probabilities(self, tokens: Tokens) -> Floats:
        counts, lengths, dense = self._features(tokens)
        return softmax(counts @ self.gram_weights / lengths + dense @ self.dense_weights)

    def _features(self, tokens: Tokens) -> tuple[csr_array, Floats, Floats]:
        negated, lexical = self.lexicon.read(tokens)
        counts = self.ngrams.count(tokens, negated)
        # The added constant keeps a one-word post from being scored as if it were shouted.
        lengths = np.sqrt(np.diff(counts.indptr) + 30, dtype=np.float32)[:, None]
        return counts, lengths, np.hstack([lexical, np.ones_like(lengths)])

    def to_folder(self, task: str) -> ModelFolder:
        settings = {"classes": self.classes, "ngrams": asdict(self.ngrams), "penalty": self.penalty}
        arrays = {f"lexicon.{name}": array for name, array in asdict(self.lexicon).items()}
        arrays["gram_weights"] = self.gram_weights.astype(np.float16)
        arrays["dense_weights"] = self.dense_weights
        return ModelFolder(task, "linear", settings, arrays)

    @classmethod
    def from_folder(cls, saved: ModelFolder) -> Self:
        settings, arrays = saved.settings, saved.arrays
        lexicon = Lexicon(**saved.part("lexicon"))
        model = cls(
            ngrams=Ngrams(**settings["ngrams"]), lexicon=lexicon, penalty=settings["penalty"]
        )
        model.classes = settings["classes"]
        model.gram_weights = arrays["gram_weights"].astype(np.float32)
        model.dense_weights = arrays["dense_weights"]
        return model


def _class_contrast(counts: NDArray[np.float64]) -> Floats:
    """Scale for each n-gram from its counts by class, shape (n-grams, classes).

    As in NB-SVM (Wang and Manning 2012), an n-gram that leans to one class is penalised less.
    """
    lean = np.log(counts + 4).std(axis=1)
    return np.asarray(0.5 + 2 * lean, np.float32)
