"""The default topic method: group posts by the company that their words keep.

Posts are too short to share many words, so groups of words that go together are found first. Each
post joins its strongest group, alike groups merge, and the result is sharpened as a mixture of word
distributions, which also assigns new posts. No step depends on the seed.
"""

from typing import Self

import numpy as np

from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import times_dense
from isogloss.tasks.topics.association import association
from isogloss.tasks.topics.methods import grouping
from isogloss.tasks.topics.methods.base import Documents, Floats, Ints, TopicMethod
from isogloss.tasks.topics.methods.factors import unit_rows, varimax, word_vectors
from isogloss.tasks.topics.ranking import log_lift, telling_words, word_counts

_SPARE_FACTORS = 3  # so that a template or a turn of phrase does not cost a subject its place
_SMOOTHING = 1.5  # each topic also counts this many topics' worth of ordinary posts
_SHARPNESS = 4
_ROUNDS = 2
_SMALLEST = 0.008  # of the posts, unless there are too many topics for that
_REPAIRS = 5


class CooccurrenceTopics(TopicMethod):
    READS_PLACES = True

    def fit(self, documents: Documents) -> Self:
        count, weights = self.topic_count(documents), documents.weights
        company = association(documents.presence, weights)
        # Places that only go with places ("Houston, Texas") are no subject. Boston, beside
        # "marathon", is part of one.
        company[np.ix_(documents.is_place, documents.is_place)] = 0
        width = count + max(_SPARE_FACTORS, round(count / 3))
        loadings = varimax(word_vectors(company, width)).clip(0)
        posts = unit_rows(times_dense(documents.presence, loadings))
        smallest = min(_SMALLEST, 0.25 / count) * weights.sum()
        groups = grouping.merged(posts, weights, count, smallest)
        # A group that ends up too small is dissolved, and the most scattered one is halved.
        for repair in range(_REPAIRS + 1):
            if self.topics:
                groups = grouping.split_up_to(count, groups, posts, weights)
            groups = self._sharpen(documents, groups, self.topics or groups.max() + 1, repair > 0)
            sizes = np.bincount(groups, weights, self.arrays["word_scores"].shape[1])
            if repair == _REPAIRS or sizes.min() >= smallest:
                break
            groups = self.scores(documents)[:, sizes >= smallest].argmax(axis=1)
        while not self.topics and (twins := grouping.twins(documents, groups)):
            groups = grouping.renumbered(np.where(groups == twins[0], twins[1], groups))
            groups = self._sharpen(documents, groups, groups.max() + 1)
        scores = self.arrays["word_scores"]
        order = np.argsort(-np.bincount(groups, minlength=scores.shape[1]), kind="stable")
        self.arrays["word_scores"] = scores[:, order]
        self.word_weights = telling_words(documents, groups, len(order))[order]
        return self

    def scores(self, documents: Documents) -> Floats:
        return times_dense(documents.presence, self.arrays["word_scores"])

    def _sharpen(self, documents: Documents, groups: Ints, count: int, fair: bool = False) -> Ints:
        """A few rounds of expectation-maximisation. Smoothing lets large topics win the doubtful
        posts, which steadies them; `fair` smoothing goes by size, and spares the small ones."""
        members = np.eye(count, dtype=np.float32)[groups]
        for _ in range(_ROUNDS + 1):
            counts = word_counts(documents, members)
            sizes = counts.sum(axis=0) / counts.sum() * count if fair else 1
            self.arrays["word_scores"] = log_lift(counts, _SMOOTHING * sizes)
            members = softmax(_SHARPNESS * self.scores(documents))
        return np.asarray(members.argmax(axis=1), np.int32)
