"""A few likely cells for each row, described for the ranker, and the probability left outside."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import row_shares, times_dense
from isogloss.tasks.locate.cells import SCALES, Floats
from isogloss.tasks.locate.clues import Background, Clue, Leaning, Votes

LISTED = 24


@dataclass(frozen=True)
class Shortlist:
    listed: NDArray[np.int32]  # (rows, listed) cells
    outside: Floats  # (rows, cells) how the unlisted cells share what they get; sums to 1 or 0
    features: Floats  # (rows, listed + 1, features); the last candidate is "some other cell"
    weights: Floats  # (features,) the built-in weights

    @classmethod
    def of(cls, clues: list[Clue], background: Background, rows: int) -> "Shortlist":
        leaned = np.tile(np.log(background.prior), (rows, 1))
        votes = csr_array(leaned.shape, dtype=np.float32)
        for clue in clues:
            if isinstance(clue, Leaning):
                leaned += (clue.trust * clue.scores)[:, clue.zone_of_cell]
            elif isinstance(clue, Votes):
                votes = votes + row_shares(clue.matrix, 0.5)
        outside = softmax(leaned.clip(leaned.max(axis=1, keepdims=True) - 25))
        promise = outside + votes.toarray() + times_dense(votes, background.drift)
        count = min(LISTED, promise.shape[1])
        listed = np.argpartition(promise, -count, axis=1)[:, -count:].astype(np.int32)

        inside = np.log(np.take_along_axis(outside, listed, axis=1))
        np.put_along_axis(outside, listed, 0, axis=1)
        left = outside.sum(axis=1) + 1e-12
        weights = [0.0, 1.0] + [0.0] * SCALES + [w for clue in clues for w in clue.weights]
        features = np.zeros((rows, count + 1, len(weights)), np.float32)
        parts = [
            np.log(background.expected)[listed],
            *(c.features(listed, background) for c in clues),
        ]
        np.concatenate(parts, axis=-1, out=features[:, :-1, 2:])
        features[:, :-1, 1] = inside
        # "Some other cell" is flagged, and otherwise described as the least of those listed.
        features[:, -1] = features[:, :-1].min(axis=1)
        features[:, -1, 0], features[:, -1, 1] = 1, np.log(left)
        return cls(listed, outside / left[:, None], features, np.array(weights, np.float32))

    def targets(self, homes: csr_array) -> Floats:
        """How far each candidate is a right answer, shape (rows, listed + 1)."""
        right = homes.toarray() > 0
        listed = np.take_along_axis(right, self.listed, axis=1)
        return np.column_stack([listed, (self.outside * right).sum(axis=1)]).astype(np.float32)

    def spread(self, chances: Floats) -> Floats:
        """Turn the ranker's (rows, listed + 1) into probabilities of all cells."""
        full = self.outside * chances[:, -1:]
        np.put_along_axis(full, self.listed, chances[:, :-1], axis=1)
        return np.asarray(full / full.sum(axis=1, keepdims=True))
