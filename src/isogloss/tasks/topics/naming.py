"""A topic as people read it: a name, and words with weights."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from os.path import commonprefix

import numpy as np

from isogloss.tasks.topics.methods.base import Documents, Floats, Ints
from isogloss.tasks.topics.ranking import telling_words
from isogloss.tasks.topics.vocabulary import Vocabulary

_MIXED = 0.2  # of a topic's posts; if fewer have a leading word, those words do not describe it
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


def found_topics(
    word_weights: Floats, groups: Ints, documents: Documents, vocabulary: Vocabulary
) -> list[Topic]:
    topics = []
    for number, own in enumerate(word_weights):
        topic, is_member = Topic.of(own, vocabulary, "found"), groups == number
        has_word = documents.presence @ np.isin(vocabulary.words, topic.words[:MIN_WORDS]) > 0
        is_mixed = (
            documents.weights @ (is_member & has_word) < _MIXED * documents.weights @ is_member
        )
        mark = "empty: " if not is_member.any() else "mixed: " if is_mixed else ""
        topics.append(replace(topic, name=mark + topic.name))
    return topics


def named_topics(
    names: Collection[str],
    groups: Ints,
    documents: Documents,
    vocabulary: Vocabulary,
    min_authors: int,
) -> list[Topic]:
    """A keyword topic has the user's name, and its posts' words if enough authors wrote it."""
    weights, topics = telling_words(documents, groups, len(names)), []
    for number, name in enumerate(names):
        authors = documents.table["author"].filter(groups == number).n_unique()
        if authors >= min_authors and weights[number].any():
            topics.append(replace(Topic.of(weights[number], vocabulary, "keywords"), name=name))
        else:
            topics.append(Topic(name, "keywords", [], []))
    return topics


def _title(words: list[str]) -> str:
    """The leading words, without one that repeats another: "masks", or #ToiletPaperPanic."""
    chosen: list[str] = []
    for word in words:
        if len(chosen) < _NAMING_WORDS and not any(_repeats(word, other) for other in chosen):
            chosen.append(word)
    return ", ".join(chosen)


def _repeats(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    shared = len(commonprefix([short, long]))  # noqa: RUF071
    return (len(short) > _ENDING and short in long) or shared >= max(len(long) - _ENDING, 4)
