"""A topic, and the layers that give topics to posts. Each layer adds ids after the one before."""

import os
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from isogloss.methods import load_method
from isogloss.tasks.topics.methods import METHODS
from isogloss.tasks.topics.methods.base import Floats, Ints, TopicMethod
from isogloss.tasks.topics.vocabulary import Arrays, Vocabulary
from isogloss.text.tokens import Tokens

MIN_WORDS = 10
WORDS_KEPT = 30
_NAMING_WORDS = 3
_ENDING = 3  # letters in which two forms of one word may differ


@dataclass(frozen=True)
class Topic:
    name: str
    origin: str  # found, keywords, saved or new
    words: list[str]  # the most telling first
    weights: list[float]  # falling from 1

    @classmethod
    def of(cls, word_weights: Floats, vocabulary: Vocabulary, origin: str) -> "Topic":
        # Words of no weight come in the vocabulary's order, which starts with the commonest.
        ranked = np.lexsort((vocabulary.is_place, -word_weights))
        ranked = ranked[: np.clip(np.count_nonzero(word_weights), MIN_WORDS, WORDS_KEPT)]
        words = [vocabulary.words[word] for word in ranked]
        weights = word_weights[ranked].astype(float) / max(float(word_weights.max()), 1e-9)
        return cls(_title(words), origin, words, weights.round(4).tolist())


class Layer(Protocol):
    @property
    def size(self) -> int: ...

    def assign(self, tokens: Tokens) -> Ints:
        """Return each post's topic within this layer, or -1 to leave it to the others."""

    def saved(self) -> tuple[dict[str, Any], Arrays]: ...

    @classmethod
    def restored(cls, settings: dict[str, Any], arrays: Arrays) -> Self: ...


@dataclass(frozen=True)
class LearnedLayer:
    size: int
    name: str
    settings: dict[str, Any]
    method: TopicMethod
    vocabulary: Vocabulary
    shares: Floats  # (words,) of the posts that it learned from

    def assign(self, tokens: Tokens) -> Ints:
        return self.method.assign(self.vocabulary.documents(tokens))

    def saved(self) -> tuple[dict[str, Any], Arrays]:
        words, arrays = self.vocabulary.saved()
        arrays |= {f"method.{key}": array for key, array in self.method.arrays.items()}
        own = {"size": self.size, "method": self.name, "settings": self.settings}
        return own | words, arrays | {"shares": self.shares}

    @classmethod
    def restored(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        name, size, given = settings["method"], settings["size"], settings["settings"]
        method = load_method(name, METHODS, "The model's method")(topics=size, **given)
        method.arrays = {
            key.removeprefix("method."): array
            for key, array in arrays.items()
            if key.startswith("method.")
        }
        vocabulary = Vocabulary.restored(settings, arrays)
        return cls(size, name, given, method, vocabulary, arrays["shares"])


def _title(words: list[str]) -> str:
    """The leading words, without one that repeats another: "masks", or #ToiletPaperPanic."""
    chosen: list[str] = []
    for word in words:
        if len(chosen) < _NAMING_WORDS and not any(_repeats(word, other) for other in chosen):
            chosen.append(word)
    return ", ".join(chosen)


def _repeats(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    shared = len(os.path.commonprefix([short, long]))  # noqa: RUF071
    return (len(short) > _ENDING and short in long) or shared >= max(len(long) - _ENDING, 4)
