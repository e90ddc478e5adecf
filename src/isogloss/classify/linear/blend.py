"""Naive Bayes and logistic regression over the same features, added up into one table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isogloss.classify.classifier import Floats
from isogloss.classify.linear.bags import Bags, count_classes, times
from isogloss.classify.linear.grams import FAMILIES
from isogloss.classify.linear.regression import regress
from isogloss.stats.softmax import softmax

_SMOOTHING = 0.2  # imagined texts of each class with each feature
_PULL = 30.0  # towards the regression alone, so that a few held-out rows move little


@dataclass(frozen=True)
class Experts:
    """The regression is the first expert. Each way of reading the counts gives one more for each
    family of features, since naive Bayes overrates the families whose features overlap."""

    sparse: Floats  # (columns, classes)
    dense: Floats  # (dense features, classes)
    readings: list[Floats]  # (columns, classes) each
    families: NDArray[np.intp]  # (columns,)

    @classmethod
    def fit(
        cls,
        bags: Bags,
        dense: Floats,
        rows: NDArray[np.int64],
        targets: Floats,
        families: NDArray[np.intp],
        penalty: float,
        seed: int,
    ) -> "Experts":
        counts = count_classes(bags, rows, targets)
        mix = (counts.sum(axis=0) + 1) / (counts.sum(axis=0) + 1).mean()
        ratios = _centred(np.log(counts / mix + _SMOOTHING))
        support = np.log1p(counts.sum(axis=1, keepdims=True))
        readings = ratios, ratios * support, softmax(ratios), ratios * ratios.std(axis=1)[:, None]
        # As in NB-SVM (Wang and Manning 2012), a feature that leans to a class is penalised less.
        freedom = np.square(0.5 + 2 * np.log(counts / mix + 4).std(axis=1))
        weights = regress(bags, dense, rows, targets, freedom, penalty, seed)
        return cls(*weights, [_centred(reading) for reading in readings], families)

    def opinions(self, bags: Bags, dense: Floats, rows: NDArray[np.int64]) -> Floats:
        """Return shape (rows, classes, experts)."""
        found = [times(bags, self.sparse)[rows] + dense[rows] @ self.dense]
        members = [(self.families == family)[:, None] for family in range(FAMILIES)]
        found += [times(bags, reading * own)[rows] for reading in self.readings for own in members]
        return np.stack(found, axis=-1)

    def blended(self, trust: Floats) -> tuple[Floats, Floats]:
        by_family = trust[1:].reshape(-1, FAMILIES)[:, self.families, None]
        bayes = sum(r * share for r, share in zip(self.readings, by_family, strict=True))
        return trust[0] * self.sparse + bayes, trust[0] * self.dense


def learn_trust(opinions: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Return each expert's weight and each class's offset, from held-out rows, by Newton steps."""
    rows, classes, experts = opinions.shape
    spread = np.r_[1, _centred(opinions)[:, :, 1:].std(axis=(0, 1)) + 1e-6]
    offsets = np.broadcast_to(3 * np.eye(classes), (rows, classes, classes))
    terms = np.concatenate([opinions / spread, offsets], axis=2)
    flat, weights = terms.reshape(rows * classes, -1), targets.sum(axis=1, keepdims=True)
    start = np.eye(experts + classes)[0]
    found = start / 2
    for _ in range(12):
        chances = softmax(terms @ found)
        slope = (chances * weights - targets).ravel() @ flat + _PULL * (found - start)
        means = np.einsum("rc,rce->re", chances, terms)
        curve = flat.T @ (flat * (chances * weights).reshape(-1, 1)) - means.T @ (means * weights)
        step = np.linalg.solve(curve + _PULL * np.eye(len(start)), slope)
        found -= step / max(1, 2 * np.abs(step).max())
    return (found[:experts] / spread).astype(np.float32), 3 * found[experts:].astype(np.float32)


def _centred(scores: Floats) -> Floats:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True), np.float32)
