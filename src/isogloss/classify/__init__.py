"""Text classifiers: one interface, one file per method."""

from typing import Protocol, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.classify.linear import LinearClassifier
from isogloss.errors import check_choice
from isogloss.model_folder import ModelFolder
from isogloss.text.tokens import Tokens


class Classifier(Protocol):
    classes: list[str]

    def fit(self, tokens: Tokens, labels: pl.Series) -> Self: ...

    def probabilities(self, tokens: Tokens) -> NDArray[np.float32]:
        """Return shape (texts, classes), in the order of `classes`."""

    def to_folder(self, task: str) -> ModelFolder: ...

    @classmethod
    def from_folder(cls, saved: ModelFolder) -> Self: ...


METHODS: dict[str, type[Classifier]] = {"linear": LinearClassifier}


def restore(saved: ModelFolder) -> Classifier:
    check_choice("The model's method", saved.method, METHODS)
    return METHODS[saved.method].from_folder(saved)
