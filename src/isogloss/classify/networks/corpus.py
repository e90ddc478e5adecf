"""All the text that a word network may learn its words from: train's and the unlabelled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.classify.classifier import Training
from isogloss.text.tokens import Tokens


@dataclass(frozen=True)
class Corpus:
    tokens: Tokens
    authors: NDArray[np.int64]  # (texts,)
    tokenize: Callable[[pl.Series], Tokens]

    @classmethod
    def of(cls, training: Training) -> Self:
        """The texts are sorted, so that labelling more of them leaves the corpus as it was."""
        train, authors = training.train, training.unlabelled_authors
        if authors is None:
            authors = train.authors.max() + 1 + np.arange(len(training.unlabelled))
        texts = pl.concat([train.texts, training.unlabelled.cast(pl.String)])
        order = texts.arg_sort().to_numpy()
        authors = np.concatenate([train.authors, authors])[order]
        return cls(train.tokenize(texts.gather(order)), authors, train.tokenize)
