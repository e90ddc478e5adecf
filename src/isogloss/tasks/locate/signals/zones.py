"""Groups of cells, few enough for every word to have a weight in each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.cells import SAME_REGION, Cells, Floats
from isogloss.tasks.locate.problem import Rows

MAX_ZONES = 64
_BORDER_KM = 150  # a border counts as distance, since answers are judged by region


@dataclass(frozen=True)
class Zones:
    cells: Cells
    hearts: Rows  # (zones,) each cell belongs to the nearest of these

    def __len__(self) -> int:
        return len(self.hearts)

    @classmethod
    def among(cls, cells: Cells, options: Rows) -> "Zones":
        """Pick hearts one at a time, each the option that brings most authors nearer to one."""
        costs, mass = _costs(cells, options)[options], cells.prior[options]
        gaps, chosen = np.full(len(options), costs.max()), list[int]()
        for _ in range(min(MAX_ZONES, len(options))):
            remaining = np.minimum(costs, gaps) @ mass
            remaining[chosen] = np.inf
            chosen.append(int(remaining.argmin()))
            gaps = np.minimum(gaps, costs[chosen[-1]])
        return cls(cells, options[chosen])

    @cached_property
    def of_cell(self) -> Rows:
        return np.asarray(_costs(self.cells, self.hearts).argmin(axis=1))

    @cached_property
    def members(self) -> csr_array:
        """Shape (cells, zones)."""
        return from_entries(
            np.arange(len(self.cells)), self.of_cell, 1, (len(self.cells), len(self))
        )

    @cached_property
    def surroundings(self) -> dict[str, Floats]:
        """How far each zone counts as around each other, in three senses; (zones, zones) each."""
        among = np.ix_(self.hearts, self.hearts)
        return {name: self.cells.kinships[name][among] for name in ("region", "far", "country")}


def _costs(cells: Cells, hearts: Rows) -> Floats:
    borders = 1 - cells.likeness[:, hearts, SAME_REGION]
    return np.asarray(np.sqrt(cells.distances[:, hearts] + _BORDER_KM * borders))
