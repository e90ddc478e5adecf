"""What was learned of n-grams, applied to rows and stored."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.compiled import uncounted_sums
from isogloss.stats.products import times_sparse
from isogloss.stats.row_sets import RowSets
from isogloss.stats.sparse import parts, times_dense
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals.clues import Clue, Leaning, Votes
from isogloss.tasks.locate.signals.zones import Zones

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
        lift = times_dense(present, self.table) / lengths(present, self._squares)[:, None]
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
        row, feature = np.repeat(np.arange(len(cells)), np.diff(present.indptr)), present.indices
        support = np.empty(len(row), np.float32)
        _support(cells[row], feature, *parts(self.votes), self.zones.cells.closeness, support)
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


def lengths(present: csr_array, squares: Floats) -> Floats:
    return np.asarray(np.sqrt(present @ squares + 1))


@uncounted_sums
def _support(
    answers: Any, features: Any, offsets: Any, cells: Any, votes: Any, close: Any, support: Any
) -> None:
    """Add up each feature's votes, as far as they are close to its row's answer."""
    for at in range(len(features)):
        total = np.float32(0)
        for entry in range(offsets[features[at]], offsets[features[at] + 1]):
            total += votes[entry] * close[answers[at], cells[entry]]
        support[at] = total
