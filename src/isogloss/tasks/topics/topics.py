"""The topics of a collection."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from isogloss.tasks.topics.history import words_by_period
from isogloss.tasks.topics.keywords import KeywordLayer
from isogloss.tasks.topics.layers import Layer, LearnedLayer
from isogloss.tasks.topics.methods.base import NO_TOPIC, Ints
from isogloss.tasks.topics.naming import Topic
from isogloss.tasks.topics.sample import Sample
from isogloss.tasks.topics.vocabulary import Vocabulary
from isogloss.tasks.topics.word_choice import WordChoice
from isogloss.text.tokens import Tokens

WORDS_SHOWN = 12
WORDS_SCHEMA = pl.Schema({"topic": pl.Int32(), "words": pl.String(), "name": pl.String()})
_WEIGHTS_SCHEMA = pl.Schema({"topic": pl.Int32(), "word": pl.String(), "weight": pl.Float64()})


@dataclass(frozen=True)
class TopicModel:
    """All that is needed to give posts their topics, and all that is saved."""

    choice: WordChoice
    layers: tuple[Layer, ...] = ()
    topics: tuple[Topic, ...] = ()  # by id

    def plus(self, layer: Layer, topics: list[Topic]) -> "TopicModel":
        return TopicModel(self.choice, (*self.layers, layer), (*self.topics, *topics))

    def assign(self, tokens: Tokens) -> Ints:
        """The user's keywords have the last word, and otherwise the latest layer does."""
        found = np.full(len(tokens), NO_TOPIC, np.int32)
        numbered = zip(self._firsts(), self.layers, strict=True)
        for first, layer in sorted(numbered, key=lambda pair: isinstance(pair[1], KeywordLayer)):
            own = layer.assign(tokens)
            found[own >= 0] = first + own[own >= 0]
        return found

    @property
    def learned(self) -> tuple[int, LearnedLayer] | None:
        """The layer that a method fitted, after its first id."""
        numbered = zip(self._firsts(), self.layers, strict=True)
        return next(((n, layer) for n, layer in numbered if isinstance(layer, LearnedLayer)), None)

    @property
    def method(self) -> str:
        return self.learned[1].name if self.learned else "keywords"

    def _firsts(self) -> list[int]:
        return np.cumsum([0, *(layer.size for layer in self.layers)])[:-1].tolist()  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Topics:
    model: TopicModel
    vocabulary: Vocabulary  # this collection's, without places
    sample: Sample
    min_authors: int

    def assign(self, tokens: Tokens) -> pl.Series:
        """Return each post's topic; null for a post with none of the topics' words."""
        return pl.Series("topic", self.model.assign(tokens)).replace(NO_TOPIC, None)

    def words(self) -> pl.DataFrame:
        """Return `topic`, `words` (joined by spaces, the most telling first) and a short `name`."""
        rows = [
            (number, " ".join(topic.words[:WORDS_SHOWN]), topic.name)
            for number, topic in enumerate(self.model.topics)
        ]
        return pl.DataFrame(rows, WORDS_SCHEMA, orient="row")

    def origins(self) -> pl.Series:
        """Whether each topic was `found` now, is made of `keywords`, was `saved`, or is `new`."""
        return pl.Series("origin", [topic.origin for topic in self.model.topics])

    def weighted_words(self) -> pl.DataFrame:
        """Return `topic`, `word` and `weight`, which falls from 1, for up to 30 words a topic."""
        rows = [
            (number, word, weight)
            for number, topic in enumerate(self.model.topics)
            for word, weight in zip(topic.words, topic.weights, strict=True)
        ]
        return pl.DataFrame(rows, _WEIGHTS_SCHEMA, orient="row")

    def words_by_period(self, period_of_day: pl.DataFrame, timezone: str = "UTC") -> pl.DataFrame:
        """Return `topic`, `period`, and `words`, `entered` and `left`, each joined by spaces.

        `period_of_day` has `day` and `period`. A topic has no row for a period in which none of
        its words has enough authors in the sample.
        """
        posts = self.sample.posts.select(
            "author",
            self.sample.days(timezone),
            self.assign(self.sample.tokens),
            weight=self.sample.weights,
        )
        presence = self.vocabulary.presence(self.sample.tokens)
        return words_by_period(
            posts, presence, self.vocabulary, period_of_day, self.min_authors, self.model.learned
        )
