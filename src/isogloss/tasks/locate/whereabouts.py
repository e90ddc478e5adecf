"""Each author's probability of being in each region, compact enough for millions of authors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.products import times_sparse
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.cell_plan import is_outside

UNKNOWN = "unknown"  # no evidence at all
ELSEWHERE = "elsewhere"  # outside every region, or all of the user's own areas

Block = tuple[NDArray[np.int64], csr_array]  # some authors, and their probabilities of regions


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
        return cls.joined(regions, [(np.arange(chances.shape[0]), chances)], chances.shape[0])

    @classmethod
    def joined(cls, regions: pl.Series, blocks: list[Block], authors: int) -> "Whereabouts":
        """Name the land outside regions, and put in `unknown` the authors who are in no block or
        whose rows are empty. This empties `blocks`, so that no entry is held three times."""
        region = pl.lit(regions)
        named = pl.select(
            pl.when(is_outside(region)).then(pl.lit(ELSEWHERE)).otherwise(region)
        ).to_series()
        names = named.unique().sort()
        merged = from_entries(
            np.arange(len(named)), names.search_sorted(named), 1, (len(named), len(names))
        )
        sizes = np.ones(authors, np.int32)
        for at, (rows, chances) in enumerate(blocks):
            blocks[at] = rows, (chances := times_sparse(chances, merged))
            sizes[rows] = np.diff(chances.indptr).clip(1)
        offsets = np.r_[0, np.cumsum(sizes)].astype(np.int32)
        values, columns = (
            np.ones(offsets[-1], np.float32),
            np.full(offsets[-1], len(names), np.int32),
        )
        while blocks:
            rows, chances = blocks.pop()
            moves = np.repeat(offsets[rows] - chances.indptr[:-1], np.diff(chances.indptr))
            places = moves + np.arange(chances.nnz)
            values[places], columns[places] = chances.data, chances.indices
        everyone = csr_array((values, columns, offsets), (authors, len(names) + 1))
        return cls(pl.concat([names, pl.Series([UNKNOWN])]), everyone)


def is_unknown(chances: csr_array) -> NDArray[np.bool_]:
    """Which of a `Whereabouts`' authors have no evidence at all."""
    return np.asarray(chances.indices[chances.indptr[:-1]] == chances.shape[1] - 1)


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
