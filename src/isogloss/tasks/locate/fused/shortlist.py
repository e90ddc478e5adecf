"""A few likely cells for each row, described for the ranker, and the probability left outside."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.sparse import from_entries, times_dense
from isogloss.tasks.locate.cells import SAME_REGION, Cells, Floats
from isogloss.tasks.locate.signals.clues import Background, Clue

LISTED = 24


@dataclass(frozen=True)
class Shortlist:
    """The last candidate stands for every cell that is not listed."""

    listed: NDArray[np.int32]  # (rows, listed) cells
    outside: Floats  # (rows, cells) how the unlisted cells share what they get
    features: Floats  # (rows, listed + 1, features); the first is the first guess's logarithm

    @classmethod
    def of(cls, guess: Floats, clues: list[Clue], background: Background) -> "Shortlist":
        count = min(LISTED, guess.shape[1])
        listed = np.argpartition(guess, -count, axis=1)[:, -count:].astype(np.int32)
        inside = np.log(np.take_along_axis(guess, listed, axis=1))[:, :, None]
        parts = [inside, np.zeros_like(inside), np.log(background.expected)[listed]]
        parts += [clue.features(listed, background) for clue in clues]
        features = np.empty((len(guess), count + 1, sum(p.shape[-1] for p in parts)), np.float32)
        np.concatenate(parts, axis=-1, out=features[:, :-1])
        np.put_along_axis(guess, listed, 0, axis=1)
        left = guess.sum(axis=1) + 1e-12
        # The unlisted are flagged, and otherwise described as the least of those listed.
        features[:, -1] = features[:, :-1].min(axis=1)
        features[:, -1, 0], features[:, -1, 1] = np.log(left), 1
        return cls(listed, guess / left[:, None], features)

    def targets(self, homes: csr_array, cells: Cells) -> Floats:
        """How far each candidate is the right cell, and in the right region.

        Shape (rows, 2, listed + 1).
        """
        levels = []
        for right in (
            homes.toarray() > 0,
            times_dense(homes, cells.likeness[:, :, SAME_REGION]) > 0,
        ):
            listed = np.take_along_axis(right, self.listed, axis=1)
            levels.append(np.column_stack([listed, (self.outside * right).sum(axis=1)]))
        return np.stack(levels, axis=1, dtype=np.float32)

    def overlaps(self, cells: Cells) -> Floats:
        """The chance that two candidates mean the same region: (rows, listed + 1, listed + 1)."""
        region = cells.likeness[:, :, SAME_REGION].argmax(axis=1)
        listed = region[self.listed]
        outside = self.outside @ from_entries(np.arange(len(cells)), region, 1, (len(cells),) * 2)
        overlaps = np.pad(listed[:, :, None] == listed[:, None], [(0, 0), (0, 1), (0, 1)]).astype(
            np.float32
        )
        overlaps[:, -1, :-1] = overlaps[:, :-1, -1] = np.take_along_axis(outside, listed, axis=1)
        overlaps[:, -1, -1] = np.square(outside).sum(axis=1)
        return overlaps

    def spread(self, chances: Floats) -> Floats:
        """Turn the ranker's (rows, listed + 1) into probabilities of all cells."""
        full = self.outside * chances[:, -1:]
        np.put_along_axis(full, self.listed, chances[:, :-1], axis=1)
        return np.asarray(full / full.sum(axis=1, keepdims=True))
