"""Each author's probability of being in each region, compact enough for millions of authors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.cell_plan import is_outside

UNKNOWN = "unknown"  # no evidence at all
ELSEWHERE = "elsewhere"  # outside every region, or all of the user's own areas


@dataclass(frozen=True)
class Whereabouts:
    regions: pl.Series
    chances: csr_array  # (authors, regions); each row sums to 1
    # The variance of an error that all authors share, in each region's log-odds: (regions,).
    doubt: NDArray[np.float64] | float = 0.0

    @classmethod
    def nowhere(cls, authors: int) -> "Whereabouts":
        return cls(pl.Series([UNKNOWN]), csr_array(np.ones((authors, 1), np.float32)))

    @classmethod
    def of(cls, regions: pl.Series, chances: csr_array) -> "Whereabouts":
        """Name the land outside regions, and put the authors whose rows are empty in `unknown`."""
        region = pl.lit(regions)
        named = pl.select(
            pl.when(is_outside(region)).then(pl.lit(ELSEWHERE)).otherwise(region)
        ).to_series()
        names = named.unique().sort()
        merged = from_entries(
            np.arange(len(named)), names.search_sorted(named), 1, (len(named), len(names))
        )
        unknown = csr_array((np.diff(chances.indptr) == 0)[:, None].astype(np.float32))
        everyone = hstack([chances @ merged, unknown], format="csr")
        return cls(pl.concat([names, pl.Series([UNKNOWN])]), everyone)


@dataclass(frozen=True)
class Audit:
    """Authors with and without labels, scored alike and as if none had one.

    Regions are numbered as in `Whereabouts`. Left out are authors with no evidence, and those with
    a profile or tag that names only a country, since no labelled author stands in for them.
    """

    audited: csr_array  # (some labelled authors, regions)
    homes: NDArray[Any]  # their true regions
    unlabelled: NDArray[np.int64]  # every author without a label, in random order
    sampled: csr_array  # (the first of those, regions)
