"""Evidence, labels and cells, made ready for any method of locating."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.errors import warn
from isogloss.places.atlas import Atlas
from isogloss.places.settle import settle
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.sparse import row_shares
from isogloss.stats.splits import draws
from isogloss.tasks.locate.cell_plan import name_outside, plan_cells
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.homes import as_points, first_homes, profile_homes

Rows = NDArray[np.int64]

_PEOPLE_FOR_ALL = 4_000_000  # a city so large may be the home of a whole collection
_FEW_MENTIONS = 30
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
    ) -> None:
        """`given` holds the user's labels: homes with `author` in place of `row`. `places` are
        the cells that a saved model remembers. If `shareable`, small cells are merged."""
        self.atlas = atlas
        self.evidence = evidence = replace(
            evidence,
            profiles=name_outside(settle(evidence.profiles, atlas)),
            places=name_outside(_without_subjects(evidence.places, atlas, len(evidence))),
            tags=name_outside(evidence.tags),
        )
        self._label(name_outside(_no_labels(evidence) if given is None else given))
        self.draws = draws(evidence.authors, seed)[evidence.owners]  # (rows,) one for each author

        points, absent = as_points(self.labels), as_points(self.absent).with_row_index("row")
        weighed = points.with_columns(weight=self.weights[self.labels["row"].to_numpy()])
        earlier = points.clear() if places is None else places.with_row_index("row")
        everyone = pl.concat([weighed, absent, earlier], how="diagonal_relaxed")
        countries = evidence.tags.filter(level="country").with_columns(weight=1.0)
        proposed = pl.concat([evidence.profiles, countries], how="diagonal_relaxed")
        self.cells = cells = plan_cells(
            everyone, proposed, evidence.places, atlas, MIN_AUTHORS * shareable
        )

        self.homes = cells.spread(points, len(evidence))  # (rows, cells); empty without a label
        self.named = cells.spread(evidence.profiles, len(evidence))  # (rows, cells) by the profile
        self.absent_homes = cells.spread(absent, absent.height)  # (absent, cells)
        mentioned = absent.drop_nulls("handle").with_columns(row="handle")
        self.handle_homes = row_shares(cells.spread(mentioned, len(evidence.handles)))
        # (stored cells, cells), weighted by the authors that each stored cell had
        self.remembered = cells.spread(earlier, earlier.height)

    def _label(self, given: pl.DataFrame) -> None:
        evidence, owners = self.evidence, self.evidence.owners
        authors = pl.DataFrame({"author": evidence.authors.gather(owners)}).with_row_index("row")
        handles = pl.DataFrame({"lower": evidence.handles}).with_row_index("handle")
        lower = pl.col("author").str.to_lowercase().str.strip_prefix("@")
        others = given.join(authors, on="author", how="anti", maintain_order="left")
        others = others.with_columns(lower=lower).join(
            handles, on="lower", how="left", maintain_order="left"
        )
        # A label may name its author by handle, in any case.
        posters = authors.select("row", handle=evidence.own_handles.indices.astype(np.uint32))
        by_handle = posters.join(others, on="handle", maintain_order="left_right")
        self.given = first_homes(authors.join(given, on="author"), by_handle)
        # Labelled people with no posts, and the number of their `handle` if anyone mentions them.
        self.absent = others.join(posters, on="handle", how="anti", maintain_order="left")
        if given.height and not self.given.height and not self.absent["handle"].count():
            warn(
                "--labels: none names an author or a mentioned handle of these posts, so they "
                "only set the prior. Check their author column."
            )
        tags = evidence.tags.filter(pl.col("level") != "country")
        self.labels = first_homes(self.given, tags, profile_homes(evidence.profiles))

        rows = self.labels["row"].to_numpy()
        per_author = np.bincount(owners[rows], minlength=len(evidence.authors))
        self.labelled_authors = int((per_author > 0).sum())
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
        """Number the labelled authors in random order, to deal them out evenly; shape (rows,)."""
        return np.asarray(np.searchsorted(np.unique(self.draws[self.held]), self.draws))

    def sample(self, size: int) -> Rows:
        """Return labelled rows, from as many authors as possible."""
        owners = pl.DataFrame({"owner": self.evidence.owners[self.labelled]})
        nth = owners.select(pl.int_range(pl.len()).over("owner")).to_series().to_numpy()
        size = min(size, (nth < _ROWS_PER_AUTHOR).sum())
        return self.labelled[np.argsort(nth, kind="stable")[:size]]

    def has_second_opinion(self, rows: Rows) -> NDArray[np.bool_]:
        """Whether each row's profile names a place without being the source of its label."""
        named = self.named.indptr
        return np.asarray((named[rows + 1] > named[rows]) & ~self._from_profile[rows])

    @cached_property
    def shareable_cells(self) -> Rows:
        """The cells with enough labelled authors for a saved model to name them."""
        return np.flatnonzero(self.cells.table["labels"].to_numpy() >= MIN_AUTHORS - 1e-3)


def _without_subjects(mentions: pl.DataFrame, atlas: Atlas, rows: int) -> pl.DataFrame:
    """A town named far more often than its size explains is what the collection is about, and
    says little about who lives there."""
    people = pl.lit(atlas.towns["population"].gather(mentions["town"]))
    likely = (rows * (0.02 + people / _PEOPLE_FOR_ALL)).clip(_FEW_MENTIONS)
    named_by = pl.col("weight").clip(0, 1).sum().over("town").round(6)
    return mentions.with_columns(pl.col("weight") * (likely / named_by).clip(0, 1).fill_null(1))


def _no_labels(evidence: Evidence) -> pl.DataFrame:
    return evidence.tags.clear().rename({"row": "author"}).cast({"author": pl.String})
