"""Locating on Spark. The executors count, and run the graph; the driver fits on a sample of their
evidence; the executors score with what it learned."""

from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Any, TypeVar

import numpy as np
import polars as pl

from isogloss.cluster.batch.graph import Heard, hear, partition
from isogloss.cluster.batch.parts import Parts
from isogloss.cluster.batch.sampling import MOST_ENTRIES, Excerpt, Quota, Sampling
from isogloss.errors import IsoglossError
from isogloss.posts import Posts
from isogloss.progress import stage
from isogloss.stats.row_sets import RowSets
from isogloss.stats.totals import Whole
from isogloss.tasks.locate import Locating
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.fused import MIN_LABELS, RANKER_ROWS, FusedLocator
from isogloss.tasks.locate.fused.folds import Folds
from isogloss.tasks.locate.located import AUDITED_AUTHORS, Located
from isogloss.tasks.locate.named_towns import named_towns
from isogloss.tasks.locate.problem import Problem
from isogloss.tasks.locate.signals.text import MAX_ENTRIES

T = TypeVar("T")

METHODS = ("fused", "mlp", "deepgeoloc", "fused-deepgeoloc")


def check_method(method: str) -> None:
    if method not in METHODS:
        raise IsoglossError(
            f"--method {method}: needs all the authors on one machine. Leave out --spark, or "
            f"choose from {', '.join(METHODS)}."
        )


@dataclass(frozen=True)
class _Posing:
    """Makes any part's problem. It is sent to the executors, so its locator stays unfitted."""

    locating: Locating
    totals: dict[str, Any]

    def problem(self, evidence: Evidence, heard: Heard | None = None) -> Problem:
        problem = self.locating.problem(evidence, Whole(dict(self.totals)))
        problem.graph = heard
        return problem

    def folds(self, problem: Problem) -> Folds:
        trained = bool(self.locating.saved) or problem.labelled_authors >= MIN_LABELS
        return Folds(problem, trained=trained)

    def with_folds(self, evidence: Evidence) -> tuple[Problem, Folds]:
        problem = self.problem(evidence)
        return problem, self.folds(problem)

    def solve(self, problem: Problem) -> Located:
        own = copy(self.locating)
        own.locator = deepcopy(own.locator)
        return own.solve(problem)


class SpreadLocator:
    def __init__(
        self, parts: Parts[Evidence], locating: Locating, unit: str, *, audited: bool = False
    ) -> None:
        """`parts` must be kept. If `audited`, the sample also has authors without labels."""
        light = parts.map(_without_text).kept()
        with stage("Counting labels"):
            totals = light.settled(_asking(locating))
        self._posing = posing = _Posing(locating, totals)
        self._parts: Parts[tuple[Evidence, Heard | None]] = parts.map(lambda part: (part, None))
        signals = locating.saved.settings.get("signals", ()) if locating.saved else locating.signals
        if isinstance(locating.locator, FusedLocator) and "graph" in signals and totals["mentions"]:
            heard = hear(light, posing.with_folds, unit, seeded="places" in locating.signals)
            self._parts = parts.zip(heard)  # type: ignore[arg-type]
        with stage("Drawing a sample"):
            sample = self._sample(parts, audited)
        self.problem = posing.problem(sample.evidence, sample.heard())
        self._origins = sample.origins
        # None if a saved model leaves nothing to learn.
        self.located = None if locating.saved else posing.solve(self.problem)
        self.trained = self.located is None or self.located.locator.trained

    def _sample(self, parts: Parts[Evidence], audited: bool) -> Excerpt:
        posing, locating = self._posing, self._posing.locating
        is_network = locating.method != "fused"
        # Not all the unlabelled have evidence, and some have hints that keep them from the audit.
        sampling = Sampling(
            Quota(RANKER_ROWS, MOST_ENTRIES if is_network else MAX_ENTRIES),
            Quota(2 * AUDITED_AUTHORS if audited else 1),
        )
        sampling = Sampling(Quota(1), Quota(1)) if locating.saved else sampling
        drawn = parts.total(lambda part: sampling.candidates(posing.problem(part)), sampling.merge)

        def cut(evidence: Evidence, heard: Heard | None) -> Excerpt:
            graph = (heard, posing.with_folds(evidence)[1]) if heard else None
            return Excerpt.of(evidence, drawn, graph, text=is_network)

        return _sum(self._parts.map(lambda pair: cut(*pair)).collect())

    def own_rows(self) -> pl.DataFrame:
        """Return `part` and `row` of the sample's labelled rows, and their `sampled` number.

        The model has seen their labels, so only the driver's folds may answer for them.
        """
        rows = self._origins.with_row_index("sampled")
        return rows.filter(self.problem.held & bool(self.located and self.trained))

    def map(self, use: Callable[[Located, pl.DataFrame], T]) -> Parts[T]:
        """Call `use` with each part's fitted locator, and its share of `own_rows`."""
        posing, own = self._posing, self.own_rows()
        if self.located and self.trained:
            learned = posing.locating.using(self.located.locator.to_folder())
            posing = replace(posing, locating=learned)
        return self._parts.map(
            lambda pair: use(posing.solve(posing.problem(*pair)), own.filter(part=partition()))
        )

    def summary(self) -> dict[str, Any]:
        counts = self._posing.totals["counts"]
        if self.located:
            return self.located.summary(counts)
        return {"trained": True, **counts, "held_out": None}


def _sum(excerpts: list[Excerpt]) -> Excerpt:
    """In pairs, so that no row is copied once for every part."""
    while len(excerpts) > 1:
        excerpts = [reduce(add, excerpts[at : at + 2]) for at in range(0, len(excerpts), 2)]
    return excerpts[0]


def _asking(locating: Locating) -> Callable[[Evidence, Whole], None]:
    def ask(evidence: Evidence, whole: Whole) -> None:
        whole.total("mentions", lambda: evidence.mentions.nnz)
        problem = locating.problem(evidence, whole)
        _Posing(locating, {}).folds(problem)
        named_towns(problem, locating.signals)
        whole.total("counts", problem.counts)

    return ask


def _without_text(evidence: Evidence) -> Evidence:
    no_words = RowSets(np.zeros(len(evidence) + 1), np.empty(0, np.int32), evidence.words.width)
    return replace(evidence, words=no_words, posts=Posts.of(pl.DataFrame()))
