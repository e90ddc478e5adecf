"""Each author's probability of being in each region, compact enough for millions of authors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.cell_plan import is_outside
from isogloss.tasks.locate.cells import Floats

UNKNOWN = "unknown"  # no evidence at all
ELSEWHERE = "elsewhere"  # outside every region, or all of the user's own areas
_GRAIN = 0.01


@dataclass(frozen=True)
class Whereabouts:
    regions: pl.Series
    chances: csr_array  # (authors, regions); each row sums to 1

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


def thinned(chances: Floats, draws: NDArray[np.float64]) -> csr_array:
    """Make rows sparse without bias: small probabilities are rounded up or down by systematic
    sampling, so each row keeps its sum and each cell its expected value."""
    return csr_array(_thin(chances, draws), shape=chances.shape)


@njit(cache=True, nogil=True)
def _thin(chances: Any, draws: Any) -> tuple[Any, Any, Any]:
    room = len(chances) * (int(1 / _GRAIN) + 2)
    values, columns = np.empty(room, np.float32), np.empty(room, np.int32)
    ends, count = np.zeros(len(chances) + 1, np.int32), 0
    for row in range(len(chances)):
        small = 0.0
        for chance in chances[row]:
            small += chance * (chance < _GRAIN)
        step = small / np.ceil(small / _GRAIN) if small > 0 else 1.0
        due = draws[row]
        for column, chance in enumerate(chances[row]):
            value = np.float64(chance)
            if chance < _GRAIN:
                due += chance / step
                value = np.floor(due) * step
                due -= np.floor(due)
            if value > 0:
                values[count], columns[count] = value, column
                count += 1
        ends[row + 1] = count
    return values[:count].copy(), columns[:count].copy(), ends
