"""Evidence from the language of an author's posts and the time zone of their profile."""

import numpy as np

from isogloss.stats.sparse import RowSets, row_shares, scale_rows
from isogloss.tasks.locate.clues import Clue, Leaning
from isogloss.tasks.locate.signals import Scorer, Training


class Locale:
    def __init__(self, locales: RowSets) -> None:
        seen = np.bincount(locales.columns, minlength=locales.width) > 0
        numbers = (np.cumsum(seen) - 1).astype(np.int32)
        rows = np.arange(len(locales.offsets) - 1)
        self.present = locales.take(rows, numbers, int(seen.sum()))

    def learn(self, training: Training) -> Scorer:
        background = training.background
        counts = (self.present.T @ scale_rows(training.homes, training.weights)).toarray()
        # A language or time zone spans a wide area, so users are counted around each cell.
        wide = background.cells.likeness.max(axis=-1)
        expected = counts.sum(axis=1, keepdims=True) * (background.prior @ wide)
        ratios = np.log((counts @ wide + 1) / (expected + 1), dtype=np.float32)
        cells = np.arange(len(background.cells), dtype=np.int32)

        def clues(rows: np.ndarray) -> list[Clue]:
            return [Leaning(row_shares(self.present[rows], 1) @ ratios, cells, 0.5)]

        return clues
