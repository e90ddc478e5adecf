"""What every method of classifying text is given, and what it provides."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.text.tokens import Tokens, tokenize

Floats = NDArray[np.float32]
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Labelled:
    texts: pl.Series
    labels: NDArray[np.int64]  # (texts,) positions in `Training.classes`
    authors: NDArray[np.int64]  # (texts,) numbered; a post without one is its own author
    tokenize: Callable[[pl.Series], Tokens] = tokenize  # a preset has its own; use it on any text

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def tokens(self) -> Tokens:
        return self.tokenize(self.texts)

    def take(self, rows: NDArray[np.int64]) -> Self:
        texts = self.texts.gather(rows)
        return replace(self, texts=texts, labels=self.labels[rows], authors=self.authors[rows])


@dataclass(frozen=True)
class Training:
    classes: list[str]
    train: Labelled
    dev: Labelled  # for early stopping and calibration; never fitted on
    unlabelled: pl.Series  # more texts, for word vectors and language models; may be empty
    checkpoint: Path | None = None  # a folder in which long runs keep what they resume from
    # (unlabelled,) numbered as in `train`; with None, each text is its own author
    unlabelled_authors: NDArray[np.int64] | None = None


class Classifier(Protocol):
    """A method's own settings are further keywords of its constructor, each with a default that
    is a bool, a number or a string. An attribute `PAPER` may give those of `--preset paper`."""

    def __init__(self, *, seed: int = 0) -> None: ...

    def fit(self, training: Training) -> Self: ...

    def scores(self, tokens: Tokens) -> Floats:
        """Return log-odds of shape (texts, classes), before calibration. Threads may share this."""

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """Return what was learned: values that JSON can hold, and arrays."""

    def restore(self, values: dict[str, Any], arrays: Arrays) -> Self:
        """Take back what `state` gave, after construction with the same settings."""
