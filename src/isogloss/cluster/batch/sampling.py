"""The bounded sample of authors that the driver learns from."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array, vstack

from isogloss.cluster.batch.graph import Heard, partition
from isogloss.stats.sparse import scale_rows, without_small
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.excerpts import excerpt, joined
from isogloss.tasks.locate.fused.folds import UNLABELLED, Folds
from isogloss.tasks.locate.problem import Problem
from isogloss.tasks.locate.signals.graph import GraphScorer

MOST_ENTRIES = 40_000_000  # n-grams of the labelled authors, and again of the others

Votes: TypeAlias = dict[int, list[csr_array]]  # the graph's, by fold


@dataclass(frozen=True)
class Quota:
    """Authors are taken in the order that a locator on one machine takes them, until both these
    numbers are reached."""

    authors: int
    entries: int = 0

    def cut(self, candidates: pl.DataFrame) -> pl.DataFrame:
        before = pl.col("entries").cum_sum() - pl.col("entries")
        wanted = (pl.int_range(pl.len()) < self.authors) | (before < self.entries)
        return candidates.sort("rank").filter(wanted, before < MOST_ENTRIES)


@dataclass(frozen=True)
class Sampling:
    labelled: Quota
    unlabelled: Quota

    def candidates(self, problem: Problem) -> pl.DataFrame:
        return self.merge(_ranked(problem))

    def merge(self, *candidates: pl.DataFrame) -> pl.DataFrame:
        both = pl.concat(candidates)
        kinds = ((self.labelled, pl.col("held")), (self.unlabelled, ~pl.col("held")))
        return pl.concat(quota.cut(both.filter(kind)) for quota, kind in kinds)


def _ranked(problem: Problem) -> pl.DataFrame:
    evidence = problem.evidence
    is_firm = problem.weights.astype(bool)
    is_firm[problem.labels.filter(source="profile")["row"].to_numpy()] = False
    rows = pl.DataFrame(
        {
            "author": evidence.owners,
            "held": problem.held,
            "rank": problem.draws + ~is_firm,
            # An author with no words still takes some room.
            "entries": np.diff(evidence.words.offsets) + 1,
        }
    )
    authors = rows.group_by("author").agg(pl.first("held"), pl.min("rank"), pl.sum("entries"))
    return authors.with_columns(part=partition())


@dataclass(frozen=True)
class Excerpt:
    evidence: Evidence
    origins: pl.DataFrame  # each row's `part`, and its `row` there
    votes: Votes | None

    @classmethod
    def of(
        cls, evidence: Evidence, drawn: pl.DataFrame, graph: tuple[Heard, Folds] | None, text: bool
    ) -> "Excerpt":
        authors = np.zeros(len(evidence.authors), np.bool_)
        authors[drawn.filter(part=partition())["author"].to_numpy()] = True
        rows = np.flatnonzero(authors[evidence.owners])
        origins = pl.DataFrame({"row": rows.astype(np.uint32)}).with_columns(part=partition())
        return cls(excerpt(evidence, authors, text=text), origins, graph and _votes(*graph, rows))

    def __add__(self, other: "Excerpt") -> "Excerpt":
        mine, theirs = self.votes, other.votes
        votes = (
            mine
            and theirs
            and {
                fold: [vstack(pair, "csr") for pair in zip(mine[fold], theirs[fold], strict=True)]
                for fold in mine
            }
        )
        origins = pl.concat([self.origins, other.origins])
        return Excerpt(joined([self.evidence, other.evidence]), origins, votes)

    def heard(self) -> Heard | None:
        if not self.votes:
            return None
        cells = csr_array(eye_array(self.votes[UNLABELLED][0].shape[1], dtype=np.float32))
        return Heard({n: GraphScorer([(v, cells) for v in each]) for n, each in self.votes.items()})


def _votes(heard: Heard, folds: Folds, rows: NDArray[np.int64]) -> Votes:
    """A labelled row is scored in its own fold alone, and the others in any."""
    own = folds.of_row[rows]
    return {
        fold: [
            without_small(scale_rows(votes, (own == fold) | (own == UNLABELLED)), 1e-30)
            for votes in scorer.votes(rows)
        ]
        for fold, scorer in heard.by_fold.items()
    }
