"""The mention graph across parts. Each part keeps its authors' links, and only sums by handle move.

A handle is known by its hash, which also chooses the partition that adds it up.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pyspark import TaskContext
from scipy.sparse import csr_array, hstack, vstack

from isogloss.cluster.batch.parts import Parts, addressed
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.fused.folds import Folds
from isogloss.tasks.locate.problem import Problem
from isogloss.tasks.locate.signals import Training
from isogloss.tasks.locate.signals.graph import (
    GraphScorer,
    Hearsay,
    Links,
    MentionGraph,
    Said,
    rounds_for,
    tie_strengths,
)
from isogloss.tasks.locate.signals.places import PlaceMentions

T = TypeVar("T")
Keys = NDArray[np.uint64]


@dataclass(frozen=True)
class Heard:
    """The graph signal, already learned for each fold."""

    by_fold: dict[int, GraphScorer]

    def learn(self, training: Training) -> GraphScorer:
        return self.by_fold[training.fold]


@dataclass(frozen=True)
class _Spreading:
    keys: Keys
    folds: dict[int, Hearsay]

    def offer(self) -> tuple[Keys, csr_array]:
        return self.keys, hstack([m for fold in self.folds.values() for m in fold.said], "csr")

    def _said(self, pooled: csr_array) -> Iterator[tuple[int, Said]]:
        width = pooled.shape[1] // (2 * len(self.folds))
        blocks = (pooled[:, at : at + width] for at in range(0, pooled.shape[1], width))
        return ((number, (next(blocks), next(blocks))) for number in self.folds)

    def pass_on(self, pooled: csr_array) -> "_Spreading":
        for number, said in self._said(pooled):
            self.folds[number].pass_on(said)
        return self

    def heard(self, pooled: csr_array) -> Heard:
        return Heard({n: self.folds[n].scorer(said) for n, said in self._said(pooled)})


def hear(
    parts: Parts[Evidence],
    pose: Callable[[Evidence], tuple[Problem, Folds]],
    unit: str,
    *,
    seeded: bool,
) -> Parts[Heard]:
    """If `seeded`, the towns that authors name start guesses too."""
    rounds = rounds_for(unit)
    if rounds:
        links = parts.zip(_mentioners(parts)).map(lambda pair: _links(*pair)).kept()
    else:
        links = parts.map(lambda evidence: _links(evidence, [])).kept()
    degrees = _pooled(links, lambda own: (own[0], csr_array(own[1].degrees())))

    def start(evidence: Evidence, own: tuple[Keys, Links], degrees: csr_array) -> _Spreading:
        problem, folds = pose(evidence)
        places = PlaceMentions(problem) if seeded else None
        graph = MentionGraph(problem, places, own[1], degrees.toarray())
        return _Spreading(own[0], {n: Hearsay(graph, folds.training(n)) for n in folds.numbers})

    state = parts.zip(degrees.kept()).map(lambda pair: start(pair[0], *pair[1])).kept()
    for _ in range(rounds):
        state = _pooled(state, _Spreading.offer).map(lambda p: p[0].pass_on(p[1])).kept()
    return _pooled(state, _Spreading.offer).map(lambda p: p[0].heard(p[1])).kept()


def partition() -> int:
    task = TaskContext.get()
    assert task
    return task.partitionId()


def _buckets(parts: Parts[Any]) -> int:
    """Every part writes to every bucket, so they are fewer than the parts."""
    return max(ceil(sqrt(parts.size)), parts.size // 16)


def _mentioners(parts: Parts[Evidence]) -> Parts[list[pl.DataFrame]]:
    """Tell each part who mentions its authors: `handle`, the mentioner's `other`, and the `tie`."""
    buckets = _buckets(parts)

    def send(evidence: Evidence) -> Iterator[tuple[int, pl.DataFrame]]:
        keys, own = evidence.handles.hash(), evidence.own_handles
        ties = (tie_strengths(evidence.mentions).T @ own).tocoo()
        edges = {"handle": keys.gather(ties.row), "other": keys.gather(ties.col), "tie": ties.data}
        owners = keys.gather(own.indices).unique().rename("handle").to_frame()
        both = [pl.DataFrame(edges), owners.with_columns(part=partition())]
        return addressed(pl.concat(both, how="diagonal"), pl.col("handle") % buckets)

    def reply(received: list[pl.DataFrame]) -> Iterator[tuple[int, pl.DataFrame]]:
        both = pl.concat(received)
        owners, edges = both.select("handle", "part").drop_nulls(), both.drop("part").drop_nulls()
        found = owners.join(edges, on="handle", how="left", maintain_order="left_right")
        return ((part, rows.drop_nulls()) for part, rows in addressed(found, pl.col("part")))

    return parts.flat_map(send).delivered(buckets).flat_map(reply).delivered(parts.size)


def _links(evidence: Evidence, mentioners: list[pl.DataFrame]) -> tuple[Keys, Links]:
    """Add the handles of the mentioners after the part's own."""
    keys = evidence.handles.hash()
    own, ties = evidence.own_handles.copy(), tie_strengths(evidence.mentions)
    if not mentioners:
        return keys.to_numpy(), Links(own, ties, ties)
    edges = pl.concat(mentioners)
    keys = pl.concat(
        [keys, edges["other"].filter(~edges["other"].is_in(keys.implode())).unique().sort()]
    )
    order = keys.arg_sort()
    ends = (order.gather(keys.sort().search_sorted(edges[end])) for end in ("handle", "other"))
    inbound = from_entries(next(ends), next(ends), edges["tie"], (len(keys), len(keys)))
    for matrix in (own, ties):
        matrix.resize(len(evidence), len(keys))
    return keys.to_numpy(), Links(own, ties, csr_array(ties + own @ inbound))


def _pooled(
    parts: Parts[T], offer: Callable[[T], tuple[Keys, csr_array]]
) -> Parts[tuple[T, csr_array]]:
    """Give each part, for each row that it offers, the sum of all parts' rows with that key."""
    buckets = _buckets(parts)

    def send(part: T) -> Iterator[tuple[int, Any]]:
        keys, matrix = offer(part)
        for bucket in range(buckets):
            rows = np.flatnonzero(keys % np.uint64(buckets) == bucket)
            yield bucket, (partition(), rows, keys[rows], matrix[rows])

    def add(received: list[Any]) -> Iterator[tuple[int, Any]]:
        senders, rows, keys, matrices = zip(*received, strict=True)
        distinct, numbers = np.unique(np.concatenate(keys), return_inverse=True)
        entries = vstack(matrices, "coo")
        sums = csr_array(
            (entries.data, (numbers[entries.row].astype(np.int32), entries.col)),
            (len(distinct), entries.shape[1]),
        )
        wanted = np.split(numbers, np.cumsum([len(each) for each in keys])[:-1])
        return ((to, (own, sums[n])) for to, own, n in zip(senders, rows, wanted, strict=True))

    def gather(received: list[Any]) -> csr_array:
        rows, sums = zip(*received, strict=True)
        return vstack(sums, "csr")[np.argsort(np.concatenate(rows))]

    sums = parts.flat_map(send).delivered(buckets).flat_map(add).delivered(parts.size)
    return parts.zip(sums.map(gather))
