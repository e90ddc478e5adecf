"""The authors that estimates add up, held in parts: in memory, on disk or on a cluster."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from math import ceil
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.parallel import map_batches
from isogloss.stats.totals import added
from isogloss.tasks.locate.whereabouts import Whereabouts

T = TypeVar("T")

_PART_AUTHORS = 100_000


@dataclass(frozen=True)
class Part:
    """Some authors, numbered from 0. No author is in two parts."""

    tally: pl.DataFrame
    chances: csr_array  # (authors, regions)
    dialects: pl.DataFrame | None = None  # each `author` of Arabic, and their summed chances
    towns: pl.DataFrame | None = None  # as `Located.towns`

    def cut(self, first: int, stop: int) -> "Part":
        """Return the authors from `first` up to `stop`. The tally must be sorted by author."""
        author = pl.col("author")
        start, end = self.tally["author"].search_sorted(pl.Series([first, stop]))
        dialects, towns = (
            None
            if table is None
            else table.filter(author.is_between(first, stop - 1)).with_columns(author - first)
            for table in (self.dialects, self.towns)
        )
        tally = self.tally[start:end].with_columns(author - first)
        return Part(tally, self.chances[first:stop], dialects, towns)


@dataclass(frozen=True)
class Crowd:
    regions: pl.Series
    doubt: NDArray[np.float64] | float  # as in `Whereabouts`
    # Runs a function on each part, and adds up the results as `stats.totals.added` does.
    summed: Callable[[Callable[[Part], Any]], Any]

    @classmethod
    def of(
        cls,
        tally: pl.DataFrame,
        where: Whereabouts,
        dialects: pl.DataFrame | None = None,
        towns: pl.DataFrame | None = None,
    ) -> "Crowd":
        """Many authors are cut into parts, which are counted on every core and bound the memory."""
        whole = Part(tally.sort("author"), where.chances, dialects, towns)
        authors = where.chances.shape[0]
        if authors <= _PART_AUTHORS:
            return cls(where.regions, where.doubt, lambda count: count(whole))
        ends = np.linspace(0, authors, 2 * ceil(authors / _PART_AUTHORS / 2) + 1).astype(int)
        parts = [whole.cut(*span) for span in pairwise(ends.tolist())]
        return cls(where.regions, where.doubt, lambda f: reduce(added, map_batches(f, parts)))

    def total(self, count: Callable[[Part], T]) -> T:
        return self.summed(count)  # type: ignore[no-any-return]

    def changed(self, change: Callable[[Part], Part]) -> "Crowd":
        return replace(self, summed=lambda count: self.summed(lambda part: count(change(part))))

    def with_chances(self, change: Callable[[csr_array], csr_array]) -> "Crowd":
        return self.changed(lambda part: replace(part, chances=change(part.chances)))

    def with_tally(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> "Crowd":
        return self.changed(lambda part: replace(part, tally=change(part.tally)))

    def unplaced(self) -> "Crowd":
        """The same authors, all in the region `unknown`."""
        nowhere = self.with_chances(lambda chances: Whereabouts.nowhere(chances.shape[0]).chances)
        return replace(nowhere, regions=Whereabouts.nowhere(0).regions, doubt=0.0)
