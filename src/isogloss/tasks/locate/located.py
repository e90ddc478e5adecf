"""A fitted locator's results, in the forms that the commands need."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.stats.products import times_sparse
from isogloss.stats.sparse import from_entries, scale_rows
from isogloss.stats.thinning import thinned
from isogloss.tasks.locate.accuracy import MIN_CHECKED, compare, held_out_accuracy
from isogloss.tasks.locate.answers import Answerer, certain
from isogloss.tasks.locate.explain import support_columns
from isogloss.tasks.locate.homes import as_points, first_homes
from isogloss.tasks.locate.locator import Beliefs, Locator
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals.profile import LEAST_CHANCE
from isogloss.tasks.locate.whereabouts import Audit, Block, Whereabouts, is_unknown

T = TypeVar("T")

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
        if not bound.any():
            return beliefs
        prior = allowed[bound].toarray()
        inside = beliefs.chances[bound] * (prior > 0) + 1e-9 * prior
        beliefs.chances[bound] = inside / inside.sum(axis=1, keepdims=True)
        return replace(beliefs, informed=beliefs.informed | bound)

    def _others(self, homes: pl.DataFrame) -> Rows:
        rest = np.ones(len(self.problem.evidence), np.bool_)
        rest[homes["row"].to_numpy()] = False
        return np.flatnonzero(rest)

    @cached_property
    def _answerer(self) -> Answerer:
        return Answerer(self.problem)

    def _best(self, beliefs: Beliefs, *, explain: bool = False) -> pl.DataFrame:
        best = self._answerer.best(beliefs.rows, beliefs.chances)
        support = beliefs.explain(best["cell"].cast(pl.Int64).to_numpy()) if explain else {}
        both = best.hstack(support_columns(support, best.height))
        return both.with_columns(informed=beliefs.informed)

    def _with_towns(self, blocks: Sequence[pl.DataFrame], *, blind: bool) -> pl.DataFrame:
        return self._answerer.with_towns(pl.concat(blocks).sort("row"), self.signals, blind=blind)

    def _apply(self, rows: Rows, summarise: Callable[[Beliefs], T], *, blind: bool) -> list[T]:
        if blind:
            return self.locator.apply(rows, summarise, blind=True) if len(rows) else []
        return self.locator.apply(rows, lambda b: summarise(self._confined(b))) if len(rows) else []

    def infer(self, rows: Rows, *, blind: bool = False, explain: bool = False) -> pl.DataFrame:
        """Return the best answer at each level for the rows, with its probability."""
        blocks = self._apply(rows, partial(self._best, explain=explain), blind=blind)
        return self._with_towns(blocks, blind=blind)

    @cached_property
    def _held_out(self) -> list[tuple[pl.DataFrame, Block]]:
        """The checked rows, scored once for both the summary and the audit."""
        checked = self.locator.checked
        return self._apply(checked, lambda b: (self._best(b), self._by_region(b)), blind=True)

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
        rest, known = (
            self._others(self.known.drop_nulls("region")),
            np.flatnonzero(np.diff(placed.indptr)),
        )
        return self._joined(
            [(known, placed[known]), *self._apply(rest, self._by_region, blind=False)]
        )

    def towns(self) -> pl.DataFrame:
        """Return the `author`, `region`, `lat` and `lon` of those labelled with a town or a point,
        and the `part` of their presence in the region that is there."""
        points = self.problem.labels.drop_nulls("point_lat")
        return points.select("region", author="row", lat="point_lat", lon="point_lon", part=1.0)

    def unlabelled(self, where: Whereabouts) -> Rows:
        """Return the authors whom the audited ones stand in for, in random order."""
        problem = self.problem
        hinted = (problem.named.sum(axis=1) > LEAST_CHANCE) | (np.diff(self._allowed.indptr) > 0)
        rows = np.flatnonzero(~(problem.held | hinted | is_unknown(where.chances)))
        return rows[np.argsort(problem.draws[rows])]

    def audit(self, where: Whereabouts) -> Audit:
        problem, regions = self.problem, self.problem.cells.regions["region"]
        rows, unlabelled = self.locator.checked, self.unlabelled(where)
        hinted = problem.named[rows].sum(axis=1) > LEAST_CHANCE
        rows = rows[~(hinted & problem.has_second_opinion(rows))]
        sample = unlabelled[: AUDITED_AUTHORS if len(rows) else 0]
        blocks = [block for _, block in self._held_out]
        chances = self._joined(blocks + self._apply(sample, self._by_region, blind=True)).chances
        informed = ~is_unknown(chances)
        rows = rows[informed[rows]]
        homes = Whereabouts.of(regions, self._in_regions(problem.labels)[rows]).chances.indices
        return Audit(chances[rows], homes, unlabelled, chances[sample[informed[sample]]])

    def _in_regions(self, homes: pl.DataFrame) -> csr_array:
        regions = self.problem.cells.regions
        placed = homes.join(regions.with_row_index("column"), on="region")
        shape = (len(self.problem.evidence), regions.height)
        return from_entries(placed["row"], placed["column"], 1, shape)

    def _by_region(self, beliefs: Beliefs) -> Block:
        sparse = thinned(beliefs.chances, self.problem.draws[beliefs.rows])
        shares = self.problem.cells.region_shares
        return beliefs.rows, times_sparse(scale_rows(sparse, beliefs.informed), shares)

    def _joined(self, blocks: list[Block]) -> Whereabouts:
        regions = self.problem.cells.regions["region"]
        return Whereabouts.joined(regions, blocks, len(self.problem.evidence))

    def summary(self, counts: dict[str, dict[str, int]] | None = None) -> dict[str, Any]:
        """Add the accuracy on held-out authors to the `counts`, if those are of more than these."""
        checked, accuracy = self.locator.checked, None
        if len(checked) >= MIN_CHECKED:
            answers = self._with_towns([best for best, _ in self._held_out], blind=True)
            accuracy = held_out_accuracy(compare(answers, self.problem.labels))
        return {
            "trained": self.locator.trained,
            **(counts or self.problem.counts()),
            "held_out": accuracy,
        }
