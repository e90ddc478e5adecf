"""Groups of cells, few enough for every word to have a weight in each."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.cells import SAME_REGION, Cells, Floats

MAX_ZONES = 64


@dataclass(frozen=True)
class Zones:
    seeds: NDArray[np.int64]  # (zones,) the cell at the heart of each
    of_cell: NDArray[np.int32]  # (cells,)
    distances: Floats  # (zones, zones)

    def __len__(self) -> int:
        return len(self.seeds)

    @classmethod
    def over(cls, cells: Cells) -> "Zones":
        # A border counts as distance, since answers are judged by region.
        cost = np.sqrt(cells.distances + 150 * (1 - cells.likeness[:, :, SAME_REGION]))
        labelled = np.flatnonzero(cells.table["labels"].to_numpy() > 0)
        options, mass = cost[np.ix_(labelled, labelled)], cells.prior[labelled]
        gaps, seeds = np.full(len(labelled), options.max()), []
        for _ in range(min(MAX_ZONES, len(labelled))):
            remaining = np.minimum(options, gaps) @ mass
            remaining[seeds] = np.inf
            seeds.append(int(remaining.argmin()))
            gaps = np.minimum(gaps, options[seeds[-1]])
        hearts = labelled[seeds]
        of_cell = cost[:, hearts].argmin(axis=1).astype(np.int32)
        return cls(hearts, of_cell, cells.distances[np.ix_(hearts, hearts)])

    @property
    def members(self) -> csr_array:
        """Shape (cells, zones)."""
        return from_entries(
            np.arange(len(self.of_cell)), self.of_cell, 1, (len(self.of_cell), len(self))
        )

    def blur(self, prior: Floats, km: float) -> Floats:
        """Move each zone's users to the zones around it, as authors are spread there."""
        reach = np.exp(-np.minimum(self.distances / km, 30)) * prior
        return np.asarray(reach / reach.sum(axis=1, keepdims=True), np.float32)
