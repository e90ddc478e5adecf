"""Locating some authors from their remembered posts, with the batch path's own locator."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import polars as pl

from isogloss.cluster.stream.memory import ANSWER
from isogloss.cluster.stream.rules import Rules
from isogloss.posts import POST_SCHEMA, Posts
from isogloss.tasks.locate.answers import back_off
from isogloss.tasks.locate.located import Located
from isogloss.tasks.locate.locator import Beliefs, Locator
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.whereabouts import Whereabouts

T = TypeVar("T")

COVERED = ("geotag", "profile", "places", "graph")  # the bits of `covered`


def place(rows: pl.DataFrame, context: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Return `who` and ANSWER for the authors of `rows`. The posts of other authors in `context`
    show what is usual, which a few posts cannot."""
    locating, asking = rules.plan.locating, rules.asking
    posts = Posts.of(pl.concat([rows, context]).select(*POST_SCHEMA))
    evidence = locating.evidence(posts, "author")
    authors = rows["who"].unique(maintain_order=True)  # as the evidence numbers them
    problem = locating.problem(evidence)
    if not locating.saved:
        # Weights learned from one batch would make each batch's answers a different model's.
        problem.labelled_authors = 0
    located = _First(len(authors), problem, _Once(locating.locator.fit(problem)), locating.signals)
    answers = located.answers().head(len(authors))
    placed = back_off(answers, asking.min_confidence, asking.level, problem)
    return pl.DataFrame([authors]).hstack(
        placed.rename({"lat": "home_lat", "lon": "home_lon"})
        .hstack(_as_lists(located.whereabouts(), rules.regions).head(len(authors)))
        .hstack(_evidence(problem).head(len(authors)))
        .select(*ANSWER)
        .cast(ANSWER)
    )


class _First(Located):
    """Infers nothing for the rows after the first `wanted`."""

    def __init__(self, wanted: int, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._wanted = wanted

    def _others(self, homes: pl.DataFrame) -> Rows:
        rows = super()._others(homes)
        return rows[rows < self._wanted]


class _Once:
    """Stands for a fitted locator, so that answers and then whereabouts share one scoring."""

    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._blocks: list[Beliefs] | None = None

    def apply(self, rows: Rows, summarise: Callable[[Beliefs], T], **_: bool) -> list[T]:
        if self._blocks is None:
            self._blocks = self._locator.apply(rows, _unexplained)
        asked = ((block, np.isin(block.rows, rows)) for block in self._blocks)
        return [
            summarise(Beliefs(b.rows[own], b.chances[own], b.informed[own])) for b, own in asked
        ]


def _unexplained(beliefs: Beliefs) -> Beliefs:
    return Beliefs(beliefs.rows, beliefs.chances, beliefs.informed)


def _as_lists(where: Whereabouts, regions: pl.Series) -> pl.DataFrame:
    numbers = where.regions.cast(pl.Enum(regions)).to_physical().cast(pl.Int32).to_numpy()
    chances = where.chances.tocoo()
    entries = {"row": chances.row, "regions": numbers[chances.col], "chances": chances.data}
    return pl.DataFrame(entries).group_by("row", maintain_order=True).agg(pl.all()).drop("row")


def _evidence(problem: Problem) -> pl.DataFrame:
    evidence, size = problem.evidence, len(problem.evidence)
    kinds = [
        np.bincount(evidence.tags["row"], minlength=size),
        *(np.bincount(r["row"], r["weight"], size) for r in (evidence.profiles, evidence.places)),
        np.diff(evidence.mentions.indptr),
    ]
    labels = pl.Series("label", dtype=pl.String).clear(size)
    return pl.DataFrame([labels.scatter(problem.labels["row"], problem.labels["source"])]).hstack(
        [pl.Series("covered", np.packbits(np.array(kinds) >= 0.5, axis=0, bitorder="little")[0])]
    )
