"""VADER: the lexicon and rules of Hutto and Gilbert (2014), for English."""

from functools import cache
from typing import Any, Self

import numpy as np
import polars as pl
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from isogloss.classify.classifier import Arrays, Floats, Training
from isogloss.errors import IsoglossError
from isogloss.text.tokens import Tokens

_SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
_NEUTRAL_BAND = 0.05  # its authors' threshold on the compound score
_SLOPE = 2.0  # log-odds for a unit of that score, which calibration then adjusts
_MAX_CHARACTERS = 2000  # VADER's time grows with the square of a text's length

_analyzer = cache(SentimentIntensityAnalyzer)


def vader_scores(texts: pl.Series) -> Floats:
    """Return the negative, neutral and positive shares and the compound score, shape (texts, 4)."""
    answers = map(_analyzer().polarity_scores, texts.str.head(_MAX_CHARACTERS))
    scores = [(each["neg"], each["neu"], each["pos"], each["compound"]) for each in answers]
    return np.array(scores, np.float32).reshape(-1, 4)


class Vader:
    """Learns nothing from the training posts."""

    def __init__(self, *, seed: int = 0) -> None:
        self._signs = np.zeros(0, np.float32)

    def fit(self, training: Training) -> Self:
        if others := [name for name in training.classes if name not in _SIGNS]:
            raise IsoglossError(
                f"--method vader: knows only {', '.join(_SIGNS)}, and the labels include "
                f"{others[0]}. Rename the labels, or choose another method."
            )
        return self.restore({"signs": [_SIGNS[name] for name in training.classes]}, {})

    def scores(self, tokens: Tokens) -> Floats:
        compound = vader_scores(tokens.texts)[:, 3:]
        return np.float32(_SLOPE) * (compound * self._signs - _NEUTRAL_BAND * abs(self._signs))

    def state(self) -> tuple[dict[str, Any], Arrays]:
        return {"signs": self._signs.tolist()}, {}

    def restore(self, values: dict[str, Any], arrays: Arrays) -> Self:
        self._signs = np.array(values["signs"], np.float32)
        return self
