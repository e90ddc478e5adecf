"""A collection with its test authors' homes taken out, to which any locator can be fitted."""

from dataclasses import replace

import numpy as np
import polars as pl

from isogloss.compare.splits import Split
from isogloss.errors import IsoglossError, warn
from isogloss.posts import Posts
from isogloss.stats.splits import draws
from isogloss.tasks.locate import Locating
from isogloss.tasks.locate.accuracy import compare
from isogloss.tasks.locate.evidence import Evidence, collect_evidence
from isogloss.tasks.locate.homes import profile_homes
from isogloss.tasks.locate.labels import ColumnLabels
from isogloss.tasks.locate.located import Located
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.text.ngrams import Ngrams

_FEWEST = 5  # authors on each side of the split
_SUSPICIOUS_PROFILES = 30  # so many that all agree with the labels were probably their source


class Trial:
    def __init__(
        self,
        posts: Posts,
        first: Locating,
        split: Split,
        unit: str,
        labels: pl.DataFrame | None,
        label_column: str | None,
    ) -> None:
        """`first` supplies the atlas, signals and seed, which all methods share."""
        self.posts, marked = split.mark(posts)
        self.atlas, self.seed, self.unit = first.atlas, first.seed, unit
        self._column = ColumnLabels(self.posts, label_column, unit, self.atlas)
        self._given = self._column.beside(labels)
        self._evidence: dict[Ngrams, Evidence] = {}
        evidence = self.whole(first.locator.ngrams(self.unit))
        self._authors = evidence.authors.gather(evidence.owners)  # (rows,)
        problem = Problem(evidence, self.atlas, self._given, self.seed)
        homes = problem.labels.with_columns(self._authors.gather(problem.labels["row"]))

        if marked is None:
            self.tested = split.draw(homes["author"].unique(maintain_order=True))
        else:
            self.tested = self.posts.table.select("author").collect()["author"].filter(marked)
        is_tested = _among(self.tested)
        self.truth = homes.filter(is_tested)
        if marked is not None and unit == "post":
            self.truth = self.truth.filter(marked.gather(self.truth["row"]))
        lessons = [homes.remove(is_tested), problem.absent]
        self.taught = pl.concat(lessons, how="diagonal_relaxed")  # the homes left to learn from
        self.teachers = self.taught["author"].unique(maintain_order=True)
        self._check_sizes()

        # A profile that is left in becomes a label, so it stays only if it counts as evidence.
        by_profile = homes.filter(is_tested, source="profile")["author"]
        self._without_profile = by_profile if "profile" in first.signals else self.tested
        self._check_provenance(problem)

    def whole(self, ngrams: Ngrams) -> Evidence:
        """The evidence with the test authors' homes still in it."""
        if ngrams not in self._evidence:
            evidence = collect_evidence(self.posts, self.atlas, ngrams, self.unit)
            self._evidence[ngrams] = self._column.tagging(evidence)
        return self._evidence[ngrams]

    def _check_sizes(self) -> None:
        tested = self.truth["author"].n_unique()
        if min(tested, len(self.teachers)) < _FEWEST:
            raise IsoglossError(
                f"{len(self.teachers):,} authors with a known home are left to learn from and "
                f"{tested:,} to test on; each side needs {_FEWEST}. Give more geotags or clear "
                "profiles, --labels or --label-column, or split another way."
            )

    def _check_provenance(self, problem: Problem) -> None:
        shown = self.truth.filter(~_among(self._without_profile), source="labels")
        both = shown.join(profile_homes(problem.evidence.profiles), on="row")
        agreed = (both["region"] == both["region_right"]).sum()
        if both["author"].n_unique() >= _SUSPICIOUS_PROFILES and agreed > 0.98 * both.height:
            warn(
                "The test authors' profiles agree with nearly all of their labels. If the labels "
                "were read from profiles, the figures flatter: leave profile out of --signals."
            )

    def fit(self, locating: Locating, share: float | None = None) -> Located:
        """Fit without the test authors' labels and geotags, or the profiles that labelled them.

        With `share`, keep only that part of the other labels, and no profile that could add one.
        """
        hidden, without_profile = self.tested, self._without_profile
        if share is not None:
            order = np.argsort(draws("share " + self.teachers, self.seed))
            dropped = self.teachers.gather(order[round(share * len(order)) :])
            hidden = without_profile = pl.concat([hidden, dropped])
        evidence = self.whole(locating.locator.ngrams(self.unit))
        evidence = replace(
            evidence,
            tags=self._without(evidence.tags, hidden),
            profiles=self._without(evidence.profiles, without_profile),
        )
        if self._given is not None:
            # A label may name its author by handle, and would then reach them through mentions.
            rows = np.flatnonzero(self._authors.is_in(hidden.implode()))
            handles = evidence.handles.gather(evidence.own_handles[rows].indices)
            as_handle = pl.col("author").str.to_lowercase().str.strip_prefix("@")
            alias = as_handle.is_in(handles.implode()) & ~_among(evidence.authors)
            locating.labels = self._given.remove(_among(hidden) | alias)
        return locating.fit(evidence)

    def _without(self, table: pl.DataFrame, authors: pl.Series) -> pl.DataFrame:
        return table.filter(~self._authors.is_in(authors.implode()).gather(table["row"]))

    @property
    def rows(self) -> Rows:
        return self.truth["row"].to_numpy().astype(np.int64)

    def mark(self, answers: pl.DataFrame) -> pl.DataFrame:
        """Join answers for `rows` to the truth."""
        truth = self.truth.select("row", "author", true_town="town", true_lon="lon")
        return compare(answers, self.truth).join(truth, on="row", maintain_order="left")


def _among(authors: pl.Series) -> pl.Expr:
    return pl.col("author").is_in(authors.implode())
