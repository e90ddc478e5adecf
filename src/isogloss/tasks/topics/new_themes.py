"""Themes that a saved model has not met: groups of words that have become far more common."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.sparse import times_dense
from isogloss.tasks.topics.association import association
from isogloss.tasks.topics.layers import LearnedLayer
from isogloss.tasks.topics.methods.base import NO_TOPIC, Documents, Floats, Ints
from isogloss.tasks.topics.methods.factors import unit_rows, varimax, word_vectors
from isogloss.tasks.topics.naming import MIN_WORDS, Topic
from isogloss.tasks.topics.ranking import log_lift, relevance, telling_words, word_counts
from isogloss.tasks.topics.topics import TopicModel
from isogloss.tasks.topics.vocabulary import Arrays, Vocabulary
from isogloss.text.tokens import Tokens
from isogloss.text.word_index import WordIndex

_RISE = 3  # times a word's former share of posts
_UNKNOWN_USES = 6  # a word that the model lacks had fewer than 10 authors
_MOST_THEMES = 10
_STRENGTH = 1.3  # the eigenvalue of about three words that go well together
_LOADING = 0.2
_ALIKE = 0.4  # the cosine of two themes that are sides of one
_SMALLEST = 0.005  # of the posts
_RISEN_LEADERS = 3  # of a theme's ten leading words, at least
_SHARED_LEADERS = 3  # with any one topic of the model, at most


@dataclass(frozen=True)
class ThemeLayer:
    vocabulary: Vocabulary
    signs: NDArray[np.bool_]  # (words, themes) the risen words, of which a post must have one
    scores: Floats  # (words, themes and then the earlier topics, which compete for posts)

    @property
    def size(self) -> int:
        return int(self.signs.shape[1])

    def assign(self, tokens: Tokens) -> Ints:
        presence = self.vocabulary.presence(tokens)
        scores = times_dense(presence, self.scores)
        scores[:, : self.size][presence @ self.signs == 0] = -np.inf
        best = scores.argmax(axis=1)
        return np.where(best < self.size, best, NO_TOPIC).astype(np.int32)

    def saved(self) -> tuple[dict[str, Any], Arrays]:
        words, arrays = self.vocabulary.saved()
        return words, arrays | {"signs": self.signs, "scores": self.scores}

    @classmethod
    def restored(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        return cls(Vocabulary.restored(settings, arrays), arrays["signs"], arrays["scores"])


def with_new_themes(
    model: TopicModel, vocabulary: Vocabulary, documents: Documents, tokens: Tokens
) -> TopicModel:
    """Add the themes of these posts that the model lacks, after its own topics."""
    risen = _risen_words(model, vocabulary, documents)
    signs = _groups_among(risen, documents)
    earlier = model.assign(tokens) if signs.size else np.empty(0, np.int32)
    while count := signs.shape[1]:
        # Posts with no topic so far make a class of their own, so that every post has a rival.
        found = documents.presence @ signs
        groups = np.where(found.any(axis=1), found.argmax(axis=1), earlier + count + 1)
        members = np.eye(count + len(model.topics) + 1, dtype=np.float32)[groups]
        counts = word_counts(documents, members)
        profiles = unit_rows(relevance(counts).T[:count])
        likeness = np.triu(profiles @ profiles.T, 1)
        if likeness.max() > _ALIKE:
            first, second = divmod(int(likeness.argmax()), count)
            signs[:, first] |= signs[:, second]
            signs = np.delete(signs, second, axis=1)
            continue
        scores = np.where(counts.any(axis=0), log_lift(counts, 0.1), np.float32(-1))
        layer = ThemeLayer(vocabulary, signs, scores)
        claimed = layer.assign(tokens)
        sizes = np.bincount(claimed + 1, documents.weights, count + 1)[1:]
        weights = telling_words(documents, claimed, count)
        themes = [Topic.of(own, vocabulary, "new") for own in weights]
        leaders = np.argsort(-weights, axis=1)[:, :MIN_WORDS]
        kept = (sizes >= _SMALLEST * documents.weights.sum()) & (
            risen[leaders].sum(axis=1) >= _RISEN_LEADERS
        )
        kept &= [_shared_leaders(theme, model) <= _SHARED_LEADERS for theme in themes]
        if kept.all():
            return model.plus(layer, themes)
        signs = signs[:, kept]
    return model


def _risen_words(
    model: TopicModel, vocabulary: Vocabulary, documents: Documents
) -> NDArray[np.bool_]:
    """The words, other than places and the topics' own, that are far commoner than they were."""
    is_taken = np.isin(vocabulary.words, [word for topic in model.topics for word in topic.words])
    before = np.full(len(vocabulary), np.inf, np.float32)
    for layer in model.layers:
        if isinstance(layer, LearnedLayer | ThemeLayer):
            forms = WordIndex(layer.vocabulary.hashes).find(vocabulary.hashes)
            here, there = (
                vocabulary.columns[forms >= 0],
                layer.vocabulary.columns[forms[forms >= 0]],
            )
            if isinstance(layer, ThemeLayer):
                is_taken[here] |= layer.signs[there].any(axis=1)
            else:
                before[:] = _UNKNOWN_USES / layer.posts
                before[here] = layer.shares[there]
    return np.asarray((documents.shares > _RISE * before) & ~is_taken & ~vocabulary.is_place)


def _groups_among(risen: NDArray[np.bool_], documents: Documents) -> NDArray[np.bool_]:
    """Return which words belong to each group that goes together, shape (words, groups)."""
    if risen.sum() < _RISEN_LEADERS:
        return np.zeros((len(risen), 0), np.bool_)
    presence, weights = documents.presence[:, risen], documents.weights
    # A theme that fills the posts has nothing to stand out from, so one blank post stands in for
    # enough others to make it half.
    others = max(2 * weights @ (presence.sum(axis=1) > 0) - weights.sum(), 0)
    presence.resize((len(weights) + 1, presence.shape[1]))
    vectors = word_vectors(association(presence, np.append(weights, others)), _MOST_THEMES)
    vectors = vectors[:, (vectors**2).sum(axis=0) >= _STRENGTH]
    signs = np.zeros((len(risen), vectors.shape[1]), np.bool_)
    if vectors.size:
        loadings = varimax(vectors)
        signs[risen] = loadings >= loadings.max(axis=1, keepdims=True).clip(_LOADING)
    return signs


def _shared_leaders(theme: Topic, model: TopicModel) -> int:
    leaders = set(theme.words[:MIN_WORDS])
    return max(len(leaders.intersection(topic.words[:MIN_WORDS])) for topic in model.topics)
