"""Evidence from the words, hashtags and character n-grams that an author uses."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.products import times_sparse
from isogloss.stats.row_sets import RowSets
from isogloss.stats.sparse import scale_rows, times_dense, with_values, without_small
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals import Training
from isogloss.tasks.locate.signals.clues import Clue, Leaning, Votes
from isogloss.tasks.locate.signals.locality import local_votes
from isogloss.tasks.locate.signals.ridge import ridge
from isogloss.tasks.locate.signals.zones import Zones

MAX_ENTRIES = 8_000_000  # of the training matrix
MAX_FEATURES = 500_000
_TELLING = 6  # n-grams kept to explain an answer


class Features:
    """The n-grams that are modelled, as columns of the rows' hashed ones."""

    def __init__(self, words: RowSets, columns: NDArray[np.int32]) -> None:
        self.words, self.columns = words, columns
        self._numbers = np.full(words.width, -1, np.int32)
        self._numbers[columns] = np.arange(len(columns))

    def of(self, rows: Rows) -> csr_array:
        return self.words.take(rows, self._numbers, len(self.columns))


@dataclass(frozen=True)
class TextScorer:
    """Two views of one set of features: the local ones vote, and all lean by ridge regression."""

    features: Features
    zones: Zones
    zone_prior: Floats
    votes: csr_array  # (features, cells)
    scale: Floats  # (features,) each one's length in a row's vector
    table: Floats  # (features, zones)

    @cached_property
    def _squares(self) -> Floats:
        return self.scale**2

    def clues(self, rows: Rows) -> list[Clue]:
        present, prior = self.features.of(rows), self.zone_prior
        lift = times_dense(present, self.table) / _lengths(present, self._squares)[:, None]
        zone_of_cell = self.zones.of_cell
        wider = {
            name: (lift @ alike) / (prior @ alike + 0.01)
            for name, alike in self.zones.surroundings.items()
        }
        return [
            Votes(times_sparse(present, self.votes), 0.5, partial(self._telling, present)),
            Leaning("words", np.arcsinh(3 * lift / np.sqrt(prior + 0.005)), zone_of_cell),
            *(
                Leaning(f"words_{name}", np.arcsinh(scores), zone_of_cell)
                for name, scores in wider.items()
            ),
        ]

    def _telling(self, present: csr_array, cells: Rows) -> NDArray[np.int32]:
        voters = csr_array(present.multiply(np.diff(self.votes.indptr) > 0))
        voters.eliminate_zeros()
        row, feature = voters.nonzero()
        votes, close = self.votes[feature].tocoo(), self.zones.cells.closeness
        support = np.bincount(
            votes.row, votes.data * close[cells[row[votes.row]], votes.col], len(row)
        )
        best = (
            pl.DataFrame({"row": row, "column": self.features.columns[feature], "support": support})
            .filter(pl.col("support") > 0.05)
            .sort("support", descending=True, maintain_order=True)
            .with_columns(rank=pl.int_range(pl.len()).over("row"))
            .filter(pl.col("rank") < _TELLING)
        )
        telling = np.full((len(cells), _TELLING), -1, np.int32)
        telling[best["row"], best["rank"]] = best["column"]
        return telling

    def stored(self, cells: Rows) -> dict[str, NDArray[Any]]:
        votes = self.votes[:, cells].tocoo()
        return {
            "columns": self.features.columns,
            "hearts": np.searchsorted(cells, self.zones.hearts),
            "zone_prior": self.zone_prior,
            "vote_features": votes.row,
            "vote_cells": votes.col,
            "votes": votes.data,
            "scale": self.scale,
            "table": self.table.astype(np.float16),
        }

    @classmethod
    def restored(cls, stored: dict[str, NDArray[Any]], problem: Problem) -> "TextScorer":
        now = problem.remembered_cells
        shape = (len(stored["columns"]), len(problem.cells))
        return cls(
            Features(problem.evidence.words, stored["columns"]),
            Zones(problem.cells, now[stored["hearts"]]),
            stored["zone_prior"],
            csr_array(
                (stored["votes"], (stored["vote_features"], now[stored["vote_cells"]])), shape
            ),
            stored["scale"],
            stored["table"].astype(np.float32),
        )


class Text:
    def __init__(self, problem: Problem, zones: Zones, min_authors: int) -> None:
        words, owners, labelled = problem.evidence.words, problem.evidence.owners, problem.labelled
        sizes = np.diff(words.offsets)[labelled]
        self.sample = labelled[np.cumsum(sizes) - sizes < MAX_ENTRIES]
        self.owners, self.zones = owners[self.sample], zones
        groups = np.full(len(owners), -1)
        authors, groups[self.sample] = np.unique(self.owners, return_inverse=True)
        columns, users = np.unique(words.unite(groups, len(authors)).columns, return_counts=True)
        with_at_least = np.bincount(users)[::-1].cumsum()[::-1]
        self.min_authors = max(min_authors, int((with_at_least > MAX_FEATURES).sum()))
        self.features = Features(words, columns[users >= self.min_authors])
        self.present = self.features.of(self.sample)
        self.uses = _author_shares(self.present, self.owners)

    def learn(self, training: Training) -> TextScorer:
        homes, weights = training.homes[self.sample], training.weights[self.sample]
        counts = times_sparse(self.uses, homes)
        users = counts.sum(axis=1)
        # A fold must not keep a feature that reached the minimum only through its hidden authors.
        usable = users > self.min_authors - 0.01
        votes = local_votes(scale_rows(counts, usable), training.background, lone=0.0)
        locality = votes.sum(axis=1)
        rarity = np.log((weights.sum() + 1) / (users + 1)).clip(0) + 0.5
        boost = 1 + 10 * np.sqrt(locality) * users / (users + 5)
        scale = np.asarray(usable * rarity * boost, np.float32)

        used, prior = np.flatnonzero(weights), training.background.prior @ self.zones.members
        present = self.present[used]
        present.data = scale[present.indices] / np.repeat(
            _lengths(present, scale**2), np.diff(present.indptr)
        )
        targets = (homes[used] @ self.zones.members).toarray() - prior
        table = ridge(present, targets, 2 / weights[used] ** np.float32(0.25))
        table *= scale[:, None]
        # Many weak votes would drown one strong one.
        votes = without_small(scale_rows(votes, locality**0.7), 1e-4)
        return TextScorer(self.features, self.zones, prior, votes, scale, table)


def _lengths(present: csr_array, squares: Floats) -> Floats:
    return np.asarray(np.sqrt(present @ squares + 1))


def _author_shares(present: csr_array, owners: NDArray[np.int32]) -> csr_array:
    """Return shape (features, rows), in which an author's uses of a feature add up to 1."""
    uses = csr_array(present.T)
    if len(np.unique(owners)) == len(owners):
        return uses
    # Rows come grouped by author, so one author's uses of a feature are neighbours.
    authors = owners[uses.indices]
    starts = np.ones(len(authors), np.bool_)
    starts[1:] = authors[1:] != authors[:-1]
    starts[uses.indptr[:-1][np.diff(uses.indptr) > 0]] = True
    runs = np.cumsum(starts, dtype=np.int32) - 1
    return with_values(uses, (1 / np.bincount(runs)).astype(np.float32)[runs])
