"""Correct mood and topic shares for the models' errors, as the user's own labels measure them.

This is Rogan and Gladen's (1978) estimator: true = (seen - false alarms) / (hits - false alarms).
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.estimate.intervals import Interval
from isogloss.estimate.sums import Cube, Sums, ratio
from isogloss.estimate.tally import MOODS

LEAST_EXAMPLES = 5  # of a class, and of its absence
LEAST_SKILL = 0.1  # hits less false alarms; dividing by less would publish noise
_SCORES = [f"p_{mood}" for mood in MOODS]
_LONGEST = 200  # posts by one author in one period; more are counted as this many


def _mean(values: Cube, weights: Cube) -> tuple[Cube, float]:
    """Return the weighted mean, and the size of an unweighted sample that is as good."""
    return weights @ values / weights.sum(), weights.sum() ** 2 / (weights @ weights)


@dataclass(frozen=True)
class MoodErrors:
    undo: Cube  # (3, 2): from a post's two scores and 1, to unbiased guesses at its two moods
    variances: (
        Cube  # (classes, 2): of those guesses' means, in positive, negative and neutral posts
    )

    @classmethod
    def measure(cls, posts: pl.DataFrame) -> "MoodErrors | None":
        """`posts` has the scores, the `true` sentiment and a `weight`; none need be neutral.

        None means that the scores tell the classes apart too poorly.
        """
        by_class = [
            posts.filter(true=name) for name in (*MOODS, "neutral") if name in posts["true"]
        ]
        scores = [
            part.select(*_SCORES, pl.lit(1.0)).cast(pl.Float64).to_numpy() for part in by_class
        ]
        weights = [part["weight"].to_numpy() for part in by_class]
        means, sizes = zip(*map(_mean, scores, weights), strict=True)
        if np.linalg.svdvals(np.diff(means, axis=0)).min() < LEAST_SKILL / 2:
            return None
        undo = np.linalg.pinv(means)[:, :2]
        spreads = [
            _mean(np.square((own - mean) @ undo), weight)[0] / max(size - 1, 1)
            for own, mean, weight, size in zip(scores, means, weights, sizes, strict=True)
        ]
        return cls(undo, np.array(spreads))

    def unbiased(self) -> list[pl.Expr]:
        """New scores, whose mean over many posts is the share that the user would label so."""
        first, second = map(pl.col, _SCORES)
        return [
            (first * a + second * b + c).alias(name)
            for name, (a, b, c) in zip(_SCORES, self.undo.T.tolist(), strict=True)
        ]

    def widen(self, moods: dict[str, Interval]) -> dict[str, Interval]:
        shares = [np.clip(moods[name].value, 0, 1) for name in MOODS]
        squares = np.square([*shares, np.clip(1 - sum(shares), 0, 1)])
        errors = np.tensordot(self.variances.T, squares[: len(self.variances)], 1)
        return {name: moods[name].widened(error) for name, error in zip(MOODS, errors, strict=True)}


@dataclass(frozen=True)
class TopicErrors:
    """Each array has shape (topics + 1,). `all`, and any topic left as it is, has no errors."""

    hits: Cube
    false_alarms: Cube
    hit_errors: Cube  # standard errors
    false_alarm_errors: Cube

    @classmethod
    def measure(cls, posts: pl.DataFrame, topics: int) -> "TopicErrors":
        """`posts` has the model's `topic`, the `true` one (-1 for none) and a `weight`."""
        given, true, weights = (
            posts[name].fill_null(-1).to_numpy() for name in ("topic", "true", "weight")
        )
        table = np.tile([1.0, 0.0, 0.0, 0.0], (topics + 1, 1))
        for topic in range(topics):
            sides = (true == topic, true != topic)
            if min(side.sum() for side in sides) >= LEAST_EXAMPLES:
                means = [_mean(given[side] == topic, weights[side]) for side in sides]
                rates, sizes = np.array(means).T
                smoothed = (rates * sizes + 1) / (sizes + 2)
                if rates[0] - rates[1] >= LEAST_SKILL:
                    table[topic + 1] = *rates, *np.sqrt(smoothed * (1 - smoothed) / sizes)
        return cls(*table.T)

    @property
    def corrected(self) -> NDArray[np.bool_]:
        return np.asarray(self.hit_errors > 0)

    def posts(self, sums: Sums) -> Cube:
        whole = sums.posts[:, :, :1]
        true = (sums.posts - self.false_alarms * whole) / (self.hits - self.false_alarms)
        return np.asarray(np.clip(true, 0, whole))

    def share(self, seen: Interval, sums: Sums, lengths: Cube) -> Interval:
        """`lengths` is as `post_counts` gives it."""
        rate = self.posts(sums)[0] / np.maximum(sums.posts[0, :, :1], 1)

        def undone(share: Cube, hits: Cube, false_alarms: Cube) -> Cube:
            implied, found, mistaken = _by_author(rate, lengths, hits, false_alarms)
            # Where nearly every author has a false alarm, only the share of posts can tell.
            surplus = share - implied * found - (1 - implied) * mistaken
            true = implied + surplus / np.maximum(found - mistaken, LEAST_SKILL / 10)
            return np.where(self.corrected, true, share)

        true = Interval(*(undone(end, self.hits, self.false_alarms) for end in seen))
        moved = (
            undone(seen.value, self.hits - self.hit_errors, self.false_alarms),
            undone(seen.value, self.hits, self.false_alarms + self.false_alarm_errors),
        )
        return true.widened(np.square(moved - true.value).sum(axis=0)).within(1)


def post_counts(tally: pl.DataFrame, periods: int) -> Cube:
    """How many authors have 0, 1, 2... posts in all and in each period: (periods + 1, counts)."""
    table = np.zeros((periods + 1, _LONGEST + 1))
    for period in (pl.lit(0), pl.col("period") + 1):
        each = tally.with_columns(row=period).group_by("row", "author").agg(pl.sum("posts"))
        rows, posts = each.drop_nulls().select("row", pl.col("posts").clip(0, _LONGEST))
        np.add.at(table, (rows.to_numpy(), posts.to_numpy()), 1)
    return table


def _by_author(rate: Cube, lengths: Cube, hits: Cube, false_alarms: Cube) -> tuple[Cube, ...]:
    """Return the share of authors that `rate` implies, and the hits and false alarms among
    authors, who have a chance of both with each post.

    `rate` is the true share of posts, shape (periods + 1, topics + 1).
    """
    rate = np.clip(rate, 1e-6, 1 - 1e-6)

    def never(chance: Cube) -> Cube:
        powers = np.power.outer(1 - chance, np.arange(_LONGEST + 1))
        return ratio(np.einsum("ptn,pn->pt", powers, lengths), lengths.sum(axis=1, keepdims=True))

    innocent, cleared = never(rate), never(rate + (1 - rate) * false_alarms)
    missed = never(rate * hits + (1 - rate) * false_alarms) - cleared
    return 1 - innocent, 1 - ratio(missed, 1 - innocent), 1 - ratio(cleared, innocent)
