"""A fitted locator's results, in the forms that the commands need."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from isogloss.stats.sparse import from_entries, scale_rows, thinned
from isogloss.tasks.locate.accuracy import MIN_CHECKED, compare, held_out_accuracy
from isogloss.tasks.locate.answers import Answerer, certain
from isogloss.tasks.locate.explain import support_columns
from isogloss.tasks.locate.homes import as_points, first_homes
from isogloss.tasks.locate.locator import Beliefs, Locator
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals.profile import LEAST_CHANCE
from isogloss.tasks.locate.whereabouts import Audit, Whereabouts

AUDITED_AUTHORS = 12_000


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
        placed = self._in_regions(self.known)
        inferred = self._by_region(self._others(self.known.drop_nulls("region")))
        return Whereabouts.of(self.problem.cells.regions["region"], placed + inferred)

    def towns(self) -> pl.DataFrame:
        """Return the `author`, `region`, `lat` and `lon` of those labelled with a town or a point,
        and the `part` of their presence in the region that is there."""
        points = self.problem.labels.drop_nulls("point_lat")
        return points.select("region", author="row", lat="point_lat", lon="point_lon", part=1.0)

    def unlabelled(self, where: Whereabouts) -> Rows:
        """Return the authors whom the audited ones stand in for, in random order."""
        problem = self.problem
        hinted = (problem.named.sum(axis=1) > LEAST_CHANCE) | (np.diff(self._allowed.indptr) > 0)
        rows = np.flatnonzero(~(problem.held | hinted | (where.chances[:, [-1]].sum(axis=1) > 0)))
        return rows[np.argsort(problem.draws[rows])]

    def audit(self, where: Whereabouts) -> Audit:
        problem, regions = self.problem, self.problem.cells.regions["region"]
        rows, unlabelled = self.locator.checked, self.unlabelled(where)
        hinted = problem.named[rows].sum(axis=1) > LEAST_CHANCE
        rows = rows[~(hinted & problem.has_second_opinion(rows))]
        sample = unlabelled[: AUDITED_AUTHORS if len(rows) else 0]
        guessed = self._by_region(np.concatenate([rows, sample]), blind=True)
        informed = np.diff(guessed.indptr) > 0
        rows, chances = rows[informed[rows]], Whereabouts.of(regions, guessed).chances
        homes = Whereabouts.of(regions, self._in_regions(problem.labels)[rows]).chances.indices
        return Audit(chances[rows], homes, unlabelled, chances[sample[informed[sample]]])

    def _in_regions(self, homes: pl.DataFrame) -> csr_array:
        regions = self.problem.cells.regions
        placed = homes.join(regions.with_row_index("column"), on="region")
        shape = (len(self.problem.evidence), regions.height)
        return from_entries(placed["row"], placed["column"], 1, shape)

    def _by_region(self, rows: Rows, *, blind: bool = False) -> csr_array:
        """Return shape (all rows, regions), empty except for those of `rows` with evidence."""
        problem, size = self.problem, len(self.problem.evidence)

        def by_region(beliefs: Beliefs) -> tuple[Rows, csr_array]:
            beliefs = beliefs if blind else self._confined(beliefs)
            sparse = thinned(beliefs.chances, problem.draws[beliefs.rows])
            return beliefs.rows, csr_array(
                scale_rows(sparse, beliefs.informed) @ problem.cells.region_shares
            )

        if not len(rows):
            return csr_array((size, problem.cells.regions.height), dtype=np.float32)
        done, parts = zip(*self.locator.apply(rows, by_region, blind=blind), strict=True)
        order = from_entries(np.concatenate(done), np.arange(len(rows)), 1, (size, len(rows)))
        return order @ vstack(parts, format="csr")

    def summary(self, counts: dict[str, dict[str, int]] | None = None) -> dict[str, Any]:
        """Add the accuracy on held-out authors to the `counts`, if those are of more than these."""
        checked, accuracy = self.locator.checked, None
        if len(checked) >= MIN_CHECKED:
            answers = self.infer(checked, blind=True)
            accuracy = held_out_accuracy(compare(answers, self.problem.labels))
        return {
            "trained": self.locator.trained,
            **(counts or self.problem.counts()),
            "held_out": accuracy,
        }
