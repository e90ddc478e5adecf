"""Evidence, labels and cells, made ready for any method of locating."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from isogloss.places.atlas import Atlas
from isogloss.places.settle import area_votes, settle
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.sparse import row_shares
from isogloss.stats.splits import draws
from isogloss.stats.totals import Keyed, Lowest, Whole
from isogloss.tasks.locate.cell_plan import Demand, count_demand, name_outside, plan_cells
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.homes import as_points, first_homes, profile_homes
from isogloss.tasks.locate.matching import match_labels

if TYPE_CHECKING:
    from isogloss.tasks.locate.signals import Signal

Rows = NDArray[np.int64]

_PEOPLE_FOR_ALL = 4_000_000  # a city so large may be the home of a whole collection
_FEW_MENTIONS = 30
_DEALT_AUTHORS = 50_000
_ROWS_PER_AUTHOR = 20  # in a sample of posts


class Problem:
    def __init__(
        self,
        evidence: Evidence,
        atlas: Atlas,
        given: pl.DataFrame | None = None,
        seed: int = 0,
        places: pl.DataFrame | None = None,
        shareable: bool = False,
        whole: Whole | None = None,
    ) -> None:
        """`given` holds the user's labels: homes with `author` in place of `row`. `places` are
        the cells that a saved model remembers. If `shareable`, small cells are merged.

        The evidence may be of some of the authors, with the totals of all in `whole`.
        """
        self.atlas, self.shareable = atlas, shareable
        self.whole = whole = whole or Whole()
        self.graph: Signal | None = None  # the mention graph's clues, if worked out elsewhere
        rows, votes, namers = whole.total(
            "readings",
            lambda: (len(evidence), area_votes(evidence.profiles, atlas), _namers(evidence.places)),
        )
        self.evidence = evidence = replace(
            evidence,
            profiles=name_outside(settle(evidence.profiles, atlas, votes=votes)),
            places=name_outside(_without_subjects(evidence.places, namers, atlas, rows)),
            tags=name_outside(evidence.tags),
        )
        self.given, self.absent = match_labels(given, evidence, whole)
        self._label()
        self.draws = draws(evidence.authors, seed)[evidence.owners]  # (rows,) one for each author

        points, absent = as_points(self.labels), as_points(self.absent).with_row_index("row")
        earlier = points.clear() if places is None else places.with_row_index("row")
        demand, namers, self.labelled_authors, self._dealt = whole.total(
            "demand", lambda: self._count(points)
        )
        self.fame = namers.table.with_columns(pl.col("namers").round(6) / rows)
        self.cells = cells = whole.derived(
            "cells", lambda: plan_cells(demand, [absent, earlier], atlas, MIN_AUTHORS * shareable)
        )

        self.homes = cells.spread(points, len(evidence))  # (rows, cells); empty without a label
        self.named = cells.spread(evidence.profiles, len(evidence))  # (rows, cells) by the profile
        self.absent_homes = cells.spread(absent, absent.height)  # (absent, cells)
        mentioned = absent.drop_nulls("handle").with_columns(row="handle")
        self.handle_homes = row_shares(cells.spread(mentioned, len(evidence.handles)))
        # (stored cells, cells), weighted by the authors that each stored cell had
        self.remembered = whole.derived("remembered", lambda: cells.spread(earlier, earlier.height))
        # (cells,) labelled people who are not among the rows
        self.other_homes = self.absent_homes.sum(axis=0) + self.remembered.sum(axis=0)
        if places is None:
            # What is learned from one part of the authors is stored, and restored for another.
            self.remembered = csr_array(eye_array(len(cells), dtype=np.float32))[self.stored_cells]

    def _count(self, points: pl.DataFrame) -> tuple[Demand, Keyed, int, Lowest]:
        evidence = self.evidence
        weighed = points.with_columns(weight=self.weights[self.labels["row"].to_numpy()])
        countries = evidence.tags.filter(level="country").with_columns(weight=1.0)
        proposed = pl.concat([evidence.profiles, countries], how="diagonal_relaxed")
        return (
            count_demand(weighed, proposed, evidence.places),
            _namers(evidence.places),
            len(np.unique(evidence.owners[self.held])),
            Lowest.of(self.draws[self.held], _DEALT_AUTHORS),
        )

    def _label(self) -> None:
        evidence, owners = self.evidence, self.evidence.owners
        tags = evidence.tags.filter(pl.col("level") != "country")
        self.labels = first_homes(self.given, tags, profile_homes(evidence.profiles))

        rows = self.labels["row"].to_numpy()
        per_author = np.bincount(owners[rows], minlength=len(evidence.authors))
        self.held = per_author[owners] > 0  # (rows,) whether the row's author has any label
        self.weights = np.zeros(len(evidence), np.float32)  # an author's labelled rows sum to 1
        self.weights[rows] = 1 / per_author[owners[rows]]
        self._from_profile = np.zeros(len(evidence), np.bool_)
        self._from_profile[self.labels.filter(source="profile")["row"].to_numpy()] = True

    @cached_property
    def labelled(self) -> Rows:
        """The labelled rows, grouped by author, in random order with profile labels last."""
        rows = self.labels["row"].to_numpy().astype(np.int64)
        return rows[np.lexsort([self.draws[rows], self._from_profile[rows]])]

    @cached_property
    def remembered_cells(self) -> Rows:
        """The cell that each of a saved model's cells now falls in."""
        return np.asarray(self.remembered.argmax(axis=1))

    def author_ranks(self) -> Rows:
        """Number the labelled authors in random order, to deal them out evenly; shape (rows,).
        Among very many, a random number is as even."""
        ranks = np.searchsorted(self._dealt.values, self.draws)
        return np.where(ranks < _DEALT_AUTHORS, ranks, (self.draws * 2**48).astype(np.int64))

    def sample(self, size: int) -> Rows:
        """Return labelled rows, from as many authors as possible."""
        owners = pl.DataFrame({"owner": self.evidence.owners[self.labelled]})
        nth = owners.select(pl.int_range(pl.len()).over("owner")).to_series().to_numpy()
        size = min(size, (nth < _ROWS_PER_AUTHOR).sum())
        return self.labelled[np.argsort(nth, kind="stable")[:size]]

    def counts(self) -> dict[str, dict[str, int]]:
        """Return how many rows have a label from each source, and how many each signal covers."""
        evidence = self.evidence

        def likely(readings: pl.DataFrame) -> int:
            return (
                readings.group_by("row")
                .agg(pl.sum("weight"))
                .filter(pl.col("weight") >= 0.5)
                .height
            )

        sources = self.labels.group_by("source").len().sort("source")
        return {
            "labels": dict(sources.iter_rows()),
            "coverage": {
                "geotag": evidence.tags.height,
                "profile": likely(evidence.profiles),
                "places": likely(evidence.places),
                "graph": int((np.diff(evidence.mentions.indptr) > 0).sum()),
            },
        }

    def has_second_opinion(self, rows: Rows) -> NDArray[np.bool_]:
        """Whether each row's profile names a place without being the source of its label."""
        named = self.named.indptr
        return np.asarray((named[rows + 1] > named[rows]) & ~self._from_profile[rows])

    @cached_property
    def stored_cells(self) -> Rows:
        """The cells that a model may name: if it is to be shared, those with enough authors."""
        least = MIN_AUTHORS * self.shareable
        return np.flatnonzero(self.cells.table["labels"].to_numpy() >= least - 1e-3)


def _namers(mentions: pl.DataFrame) -> Keyed:
    """How many rows name each town."""
    towns = mentions.drop_nulls("town")
    return Keyed.of(towns.select("town", namers=pl.col("weight").clip(0, 1)), "namers")


def _without_subjects(
    mentions: pl.DataFrame, namers: Keyed, atlas: Atlas, rows: int
) -> pl.DataFrame:
    """A town named far more often than its size explains is what the collection is about, and
    says little about who lives there."""
    people = pl.lit(atlas.towns["population"].gather(namers.table["town"]))
    likely = (rows * (0.02 + people / _PEOPLE_FOR_ALL)).clip(_FEW_MENTIONS)
    parts = namers.table.select("town", part=(likely / pl.col("namers").round(6)).clip(0, 1))
    found = mentions.join(parts, on="town", how="left", maintain_order="left")
    return found.with_columns(pl.col("weight") * pl.col("part").fill_null(1)).drop("part")
