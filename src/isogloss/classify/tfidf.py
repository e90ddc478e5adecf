"""TF-IDF with logistic regression, the baseline of the dialect paper."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from isogloss.classify.classifier import Arrays, Floats, Training
from isogloss.classify.limits import check_numbers
from isogloss.stats.sparse import from_entries, scale_rows, times_dense, with_values
from isogloss.text.terms import run_terms, shared_terms
from isogloss.text.tokens import Tokens
from isogloss.text.word_index import WordIndex


@dataclass(kw_only=True, eq=False)
class Tfidf:
    """x = tf * (1 + ln((1 + texts) / (1 + texts with the term))), scaled to length 1."""

    PAPER: ClassVar[dict[str, Any]] = {"vocabulary": 5000}

    vocabulary: int = 200_000  # at most; the terms of the most authors
    ngrams: int = 1  # the longest run of words
    penalty: float = 1.0  # on the squared weights: the inverse of scikit-learn's C
    seed: int = 0

    def __post_init__(self) -> None:
        check_numbers(asdict(self))

    def fit(self, training: Training) -> Self:
        train = training.train
        terms, rows = run_terms(train.tokens, self.ngrams)
        self._terms = WordIndex(shared_terms(terms, train.authors[rows], self.vocabulary))
        counts = self._counts(train.tokens)
        texts_with = np.bincount(counts.indices, minlength=len(self._terms))
        self._rarity = (1 + np.log((1 + len(train)) / (1 + texts_with))).astype(np.float32)
        fitted = LogisticRegression(C=1 / self.penalty, solver="newton-cg")
        fitted.fit(self._weighted(counts).astype(np.float64), train.labels)
        # Of two classes, scikit-learn gives weights to the second alone.
        weighed = fitted.classes_[-len(fitted.coef_) :]
        self._weights = np.zeros((len(self._terms), len(training.classes)), np.float32)
        self._bias = np.zeros(len(training.classes), np.float32)
        self._weights[:, weighed], self._bias[weighed] = fitted.coef_.T, fitted.intercept_
        return self

    def scores(self, tokens: Tokens) -> Floats:
        return times_dense(self._weighted(self._counts(tokens)), self._weights) + self._bias

    def state(self) -> tuple[dict[str, Any], Arrays]:
        learned = {"rarity": self._rarity, "weights": self._weights, "bias": self._bias}
        return {}, {"terms": self._terms.hashes, **learned}

    def restore(self, values: dict[str, Any], arrays: Arrays) -> Self:
        self._terms, self._rarity = WordIndex(arrays["terms"]), arrays["rarity"]
        self._weights, self._bias = arrays["weights"], arrays["bias"]
        return self

    def _counts(self, tokens: Tokens) -> csr_array:
        terms, rows = run_terms(tokens, self.ngrams)
        columns = self._terms.find(terms)
        known = columns >= 0
        return from_entries(rows[known], columns[known], 1, (len(tokens), len(self._terms)))

    def _weighted(self, counts: csr_array) -> csr_array:
        weighted = with_values(counts, counts.data * self._rarity[counts.indices])
        return scale_rows(weighted, 1 / np.sqrt(weighted.power(2).sum(axis=1) + 1e-12))
