"""The dynamic topic model (Blei and Lafferty 2006), by week.

A topic's log-chance of each word takes a Gaussian step from one week to the next:
b[t] ~ N(b[t - 1], drift * weeks between), and posts mix topics as in LDA. It is fitted by
expectation-maximisation from the default method's topics, taking the likeliest path of each word.
"""

from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.linalg import solveh_banded

from isogloss.errors import IsoglossError
from isogloss.progress import track
from isogloss.tasks.topics.methods.base import Documents, Floats, TopicMethod, check_positive
from isogloss.tasks.topics.methods.cooccurrence import CooccurrenceTopics
from isogloss.tasks.topics.methods.mixtures import expected_counts, mixtures
from isogloss.tasks.topics.ranking import log_lift, telling_words, word_counts

MAX_TOPIC_WEEKS = 6000
_NEWTON_STEPS = 3  # a round; each round goes on from the last
_ORDINARY_WORDS = 0.02  # a topic's share of words drawn from the whole collection


class DynamicTopics(TopicMethod):
    READS_DATES = True

    def __init__(
        self,
        *,
        topics: int | None = None,
        seed: int = 0,
        drift: float = 0.3,
        alpha: float = 0.02,
        rounds: int = 4,
    ) -> None:
        super().__init__(topics=topics, seed=seed)
        check_positive(drift=drift, alpha=alpha, rounds=rounds)
        self.drift, self.alpha, self.rounds = drift, alpha, rounds
        self.weeks: NDArray[Any] = np.empty(0)
        self.weekly: Floats  # (weeks, words, topics) each topic's chance of each word

    def fit(self, documents: Documents) -> Self:
        is_dated = documents.table["day"].is_not_null().to_numpy()
        dated = documents.take(is_dated)
        self.weeks, spans = np.unique(_week_numbers(dated.table["day"]), return_inverse=True)
        self._check_weeks(self.topic_count(documents))
        start = CooccurrenceTopics(topics=self.topics).fit(documents)
        count = len(start.word_weights)
        members = np.eye(count, dtype=np.float32)[start.assign(documents)]
        counts = word_counts(documents, members)
        ordinary = ((counts.sum(axis=1) + 1e-3) / counts.sum())[:, None]
        paths = np.tile(log_lift(counts, 0.1) + np.log(ordinary), (len(self.weeks), 1, 1))
        prior = np.full(count, self.alpha, np.float32)
        self.weekly = np.exp(paths)
        for _ in track(range(self.rounds), "Following topics", self.rounds):
            seen = expected_counts(dated, spans.astype(np.int32), self.weekly, prior)
            seen += (_ORDINARY_WORDS * seen.sum(axis=1, keepdims=True) + 1e-3) * ordinary
            for topic in range(count):
                paths[..., topic] = self._smoothed(paths[..., topic].T, seen[..., topic].T).T
            self.weekly = np.exp(paths)
            self.weekly /= self.weekly.sum(axis=1, keepdims=True)
        # A post is assigned by a topic's words of all weeks, so that a model suits later weeks too.
        totals = seen.sum(axis=0) + word_counts(documents, members * ~is_dated[:, None])
        self.arrays = {"chances": totals / totals.sum(axis=0), "prior": prior}
        self.word_weights = telling_words(documents, self.assign(documents), count)
        return self

    def scores(self, documents: Documents) -> Floats:
        return mixtures(documents, self.arrays["chances"], self.arrays["prior"])

    def word_chances_on(self, days: pl.Series) -> Floats | None:
        if not len(self.weeks):
            return None
        spans = np.searchsorted(self.weeks, _week_numbers(days)).clip(max=len(self.weeks) - 1)
        spans, posts = np.unique(spans, return_counts=True)
        return np.asarray(np.average(self.weekly[spans], axis=0, weights=posts).T, np.float32)

    def _smoothed(self, paths: Floats, seen: Floats) -> NDArray[np.float64]:
        """Newton's method on one topic's paths, shape (words, weeks), with the counts taken as
        Poisson. The Hessian is tridiagonal, and solving with it is a Kalman smoother's pass."""
        totals, path = seen.sum(axis=0), paths.astype(np.float64)
        to_next = np.append(1 / (self.drift * np.diff(self.weeks)), 0)
        to_last = np.roll(to_next, 1)
        for _ in range(_NEWTON_STEPS):
            expected = totals * np.exp(path)
            pull = to_next * (np.roll(path, -1, axis=1) - path)
            slope = seen - expected + pull - np.roll(pull, 1, axis=1)
            curve = expected + to_next + to_last + 1e-6
            bands = np.stack([curve.ravel(), np.tile(-to_next, len(path))])
            path += solveh_banded(bands, slope.ravel(), lower=True).reshape(path.shape).clip(-2, 2)
        return path

    def _check_weeks(self, topics: int) -> None:
        if len(self.weeks) < 2:
            raise IsoglossError(
                "The dynamic method needs posts from two weeks or more. Name their dates with "
                "--column created_at=NAME, or use another method."
            )
        if len(self.weeks) * topics > MAX_TOPIC_WEEKS:
            raise IsoglossError(
                f"{topics} topics in {len(self.weeks)} weeks pass the dynamic method's limit of "
                f"{MAX_TOPIC_WEEKS:,} topic-weeks. Give fewer --topics, or --since and --until."
            )


def _week_numbers(days: pl.Series) -> NDArray[np.int32]:
    return (days.dt.truncate("1w").to_physical() // 7).to_numpy()
