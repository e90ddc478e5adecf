"""A fitted locator's results, in the forms that the commands need."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from isogloss.stats.sparse import from_entries, scale_rows, thinned
from isogloss.tasks.locate.accuracy import compare, held_out_accuracy
from isogloss.tasks.locate.answers import Answerer, certain
from isogloss.tasks.locate.explain import support_columns
from isogloss.tasks.locate.homes import as_points, first_homes
from isogloss.tasks.locate.locator import Beliefs, Locator
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.whereabouts import Whereabouts


class Located:
    def __init__(self, problem: Problem, locator: Locator, signals: Collection[str]) -> None:
        self.problem, self.locator, self.signals = problem, locator, signals
        tags = [problem.evidence.tags] if "geotag" in signals else []
        self.known = first_homes(problem.given, *tags)  # homes that are taken as they are
        self._allowed = problem.cells.spread(as_points(self.known), len(problem.evidence))

    def _confined(self, beliefs: Beliefs) -> Beliefs:
        """Keep each row's probability inside the area that it is known to be in."""
        allowed = self._allowed[beliefs.rows]
        bound = np.diff(allowed.indptr) > 0
        prior = allowed[bound].toarray()
        inside = beliefs.chances[bound] * (prior > 0) + 1e-9 * prior
        beliefs.chances[bound] = inside / inside.sum(axis=1, keepdims=True)
        return replace(beliefs, informed=beliefs.informed | bound)

    def _others(self, homes: pl.DataFrame) -> Rows:
        rest = np.ones(len(self.problem.evidence), np.bool_)
        rest[homes["row"].to_numpy()] = False
        return np.flatnonzero(rest)

    def infer(self, rows: Rows, *, blind: bool = False, explain: bool = False) -> pl.DataFrame:
        """Return the best answer at each level for the rows, with its probability."""
        answerer = Answerer(self.problem)

        def answer(beliefs: Beliefs) -> pl.DataFrame:
            beliefs = beliefs if blind else self._confined(beliefs)
            best = answerer.best(beliefs.rows, beliefs.chances)
            support = beliefs.explain(best["cell"].cast(pl.Int64).to_numpy()) if explain else {}
            return best.hstack(support_columns(support, best.height)).with_columns(
                informed=beliefs.informed
            )

        best = pl.concat(self.locator.apply(rows, answer, blind=blind)).sort("row")
        return answerer.with_towns(best, self.signals, blind=blind)

    def answers(self) -> pl.DataFrame:
        """Return an answer for every row, in order."""
        exact = self.known.drop_nulls("point_lat")
        parts = [
            certain(exact).hstack(support_columns({}, exact.height)).with_columns(informed=True)
        ]
        rest = self._others(exact)
        if len(rest):
            parts.append(self.infer(rest, explain=True))
        rows = pl.DataFrame({"row": np.arange(len(self.problem.evidence), dtype=np.uint32)})
        found = rows.join(
            pl.concat(parts, how="diagonal_relaxed"), on="row", how="left", maintain_order="left"
        )
        found = found.join(
            self.known.select("row", "source"), on="row", how="left", maintain_order="left"
        )
        return found.with_columns(pl.col("informed").fill_null(False))

    def whereabouts(self) -> Whereabouts:
        problem, cells = self.problem, self.problem.cells
        placed = self.known.drop_nulls("region").join(
            cells.regions.with_row_index("column"), on="region"
        )
        shape = (len(problem.evidence), cells.regions.height)
        chances = from_entries(placed["row"], placed["column"], 1, shape)

        def by_region(beliefs: Beliefs) -> tuple[Rows, csr_array]:
            beliefs = self._confined(beliefs)
            sparse = thinned(beliefs.chances, problem.draws[beliefs.rows])
            return beliefs.rows, csr_array(
                scale_rows(sparse, beliefs.informed) @ cells.region_shares
            )

        rest = self._others(placed)
        if len(rest):
            rows, parts = zip(*self.locator.apply(rest, by_region), strict=True)
            order = from_entries(
                np.concatenate(rows), np.arange(len(rest)), 1, (shape[0], len(rest))
            )
            chances = chances + order @ vstack(parts, format="csr")
        return Whereabouts.of(cells.regions["region"], chances)

    def summary(self) -> dict[str, Any]:
        """Return how many authors each signal covers, and the accuracy on held-out authors."""
        problem, evidence = self.problem, self.problem.evidence

        def likely(readings: pl.DataFrame) -> int:
            return (
                readings.group_by("row")
                .agg(pl.sum("weight"))
                .filter(pl.col("weight") >= 0.5)
                .height
            )

        sources = problem.labels.group_by("source").len().sort("source")
        checked = self.locator.checked
        return {
            "trained": self.locator.trained,
            "labels": dict(sources.iter_rows()),
            "coverage": {
                "geotag": evidence.tags.height,
                "profile": likely(evidence.profiles),
                "places": likely(evidence.places),
                "graph": int((np.diff(evidence.mentions.indptr) > 0).sum()),
            },
            "held_out": held_out_accuracy(compare(self.infer(checked, blind=True), problem.labels))
            if len(checked)
            else None,
        }
