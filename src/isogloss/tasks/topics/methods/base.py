"""What every topic method takes and gives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.errors import IsoglossError

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
NO_TOPIC = -1
USUAL_TOPICS = 20


@dataclass(frozen=True)
class Documents:
    counts: csr_array  # (posts, words)
    table: pl.DataFrame  # `text`; for fitting also `author`, `weight`, `day` and `label`
    is_place: NDArray[np.bool_]  # (words,)

    def __len__(self) -> int:
        return self.table.height

    @cached_property
    def presence(self) -> csr_array:
        return self.counts.sign()

    @property
    def weights(self) -> Floats:
        return self.table["weight"].to_numpy()

    @cached_property
    def shares(self) -> Floats:
        """The share of the posts that have each word, shape (words,)."""
        return np.asarray(self.presence.T @ self.weights / max(self.weights.sum(), 1), np.float32)

    @property
    def has_words(self) -> NDArray[np.bool_]:
        return np.asarray(np.diff(self.counts.indptr) > 0)

    def take(self, kept: NDArray[np.bool_]) -> "Documents":
        return replace(self, counts=self.counts[kept], table=self.table.filter(kept))

    def thinned(self) -> "Documents":
        """Keep posts at the rate of their weights, for methods that cannot weigh them."""
        running = np.ceil(np.cumsum(self.weights, dtype=np.float64))
        return self.take(np.diff(running, prepend=0) > 0)


class TopicMethod(ABC):
    """A method's settings are the keywords that its constructor adds to these."""

    READS_PLACES: ClassVar[bool] = False  # whether it can keep them from taking over
    READS_LABELS: ClassVar[bool] = False
    READS_DATES: ClassVar[bool] = False

    def __init__(self, *, topics: int | None = None, seed: int = 0) -> None:
        self.topics, self.seed = topics, seed
        self.arrays: dict[str, NDArray[Any]] = {}  # all that `assign` needs, and all that is saved
        self.word_weights: Floats  # (topics, words), set by `fit`: the highest name the topic

    def prepare(self) -> dict[str, Any]:
        """Refuse now what would fail only after the posts are read, and return any setting that
        has to be saved in another form than it was given."""
        return {}

    @abstractmethod
    def fit(self, documents: Documents) -> Self:
        """Learn from posts that each have at least one word."""

    @abstractmethod
    def scores(self, documents: Documents) -> Floats:
        """How well each topic suits each post, shape (posts, topics)."""

    def assign(self, documents: Documents) -> Ints:
        """Return each post's topic, or NO_TOPIC for a post with none of the words."""
        found, known = np.full(len(documents), NO_TOPIC, np.int32), documents.has_words
        if known.any():
            found[known] = self.scores(documents.take(known)).argmax(axis=1)
        return found

    def word_chances_on(self, days: pl.Series) -> Floats | None:
        """Each topic's words over these days, shape (topics, words), if the method models time."""
        return None

    def topic_count(self, documents: Documents) -> int:
        return self.topics or int(np.clip(np.sqrt(len(documents)) / 6, 4, USUAL_TOPICS))


def check_positive(**settings: float) -> None:
    for name, value in settings.items():
        if not 0 < value < np.inf:
            raise IsoglossError(f"The setting {name}={value}: out of range. Give more than 0.")
