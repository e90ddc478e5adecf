"""Wing and Baldridge's (2011) method: the cell whose words diverge least from the text's."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from isogloss.errors import IsoglossError
from isogloss.stats.sparse import from_entries, row_shares, with_values
from isogloss.tasks.locate.baselines import grids
from isogloss.tasks.locate.baselines.base import CountingLocator, Partition
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.paper.partitions import Points
from isogloss.tasks.locate.problem import Rows

_DEGREES = (0.5, 1, 2, 5)
_LEAVES = (16, 32, 64, 128, 256)
_UNSEEN = (0.01, 0.5)  # the least and the most of a cell's probability that goes to other words
_TRIED_ROWS = 4000


@dataclass(frozen=True)
class CellWords:
    """ln P(word | cell) = ln P(word) + `rest` + `lifts`, with pseudo-Good-Turing smoothing: a cell
    keeps for unseen words the share of its own that it saw once."""

    lifts: csr_array  # (words, cells); empty for a word that the cell lacks
    rest: Floats  # (cells,)

    @classmethod
    def of(cls, counts: csr_array) -> "CellWords":
        """`counts` is (cells, words)."""
        overall, sizes = counts.sum(axis=0, dtype=float) / counts.sum(), np.diff(counts.indptr)
        once = with_values(counts, counts.data == 1).sum(axis=1)
        unseen = np.clip(once / counts.sum(axis=1), *_UNSEEN)
        missing = 1 - with_values(counts, np.ones(counts.nnz)) @ overall
        unseen[missing < 1e-6] = 1e-6  # a cell that has every word
        rest = np.log(unseen / np.maximum(missing, 1e-6))
        seen = np.log(row_shares(counts).data / overall[counts.indices])
        lifts = with_values(counts, seen + np.repeat(np.log1p(-unseen) - rest, sizes))
        return cls(csr_array(lifts.T), rest.astype(np.float32))

    def log_ratios(self, counts: csr_array) -> Floats:
        """Return (texts, cells): -KL(text || cell) times the text's length, but for a constant."""
        return np.asarray((counts @ self.lifts).toarray() + counts.sum(axis=1)[:, None] * self.rest)


@dataclass(kw_only=True, eq=False)
class DivergenceLocator(CountingLocator):
    @abstractmethod
    def _grid(self, points: int) -> tuple[Callable[[Points, float], Partition], Sequence[float]]:
        """Return how to cut so many points, and the sizes of cell to try."""

    def _learn(self, taught: Rows, held_out: Rows) -> None:
        has_point, points = self._points(taught)
        (cut, sizes), tried = self._grid(len(points)), held_out[:_TRIED_ROWS]
        if not len(points) and len(sizes) == 1:
            raise IsoglossError(
                f"--method {self.name}: the labels name only regions, which are then the cells. "
                "Leave out the setting of their size."
            )

        def fit(size: float) -> float:
            """Return how near the held-out authors are to their best cells."""
            partition = cut(points, size) if len(points) else (taught[:0], points)
            classes = self._classes(taught, has_point, partition)
            shape = (self.class_cells.shape[0], self.counts.shape[0])
            self.words = CellWords.of(from_entries(classes, taught, 1, shape) @ self.counts)
            answers = self.class_cells[self._scores(tried).argmax(axis=1)]
            return float(
                (self.problem.homes[tried] * (answers @ self.problem.cells.closeness)).sum()
            )

        fit(max(sizes, key=fit) if len(points) and len(sizes) > 1 else sizes[0])

    def _log_likelihoods(self, counts: csr_array) -> Floats:
        return self.words.log_ratios(counts)


@dataclass(kw_only=True, eq=False)
class GridLocator(DivergenceLocator):
    name = "kl-grid"

    degrees: float = 0.0  # of a square's side; 0 chooses on held-out labels

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_range("degrees", 0.05 if self.degrees else 0, 90)

    def _grid(self, points: int) -> tuple[Callable[[Points, float], Partition], Sequence[float]]:
        return grids.uniform, [self.degrees] if self.degrees else _DEGREES


@dataclass(kw_only=True, eq=False)
class TreeLocator(DivergenceLocator):
    name = "kl-tree"

    bucket: int = 0  # labelled rows in a leaf, at most; 0 chooses on held-out labels

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_range("bucket", 0)

    def _grid(self, points: int) -> tuple[Callable[[Points, float], Partition], Sequence[float]]:
        sizes = [self.bucket] if self.bucket else [-(-points // leaves) for leaves in _LEAVES]
        return grids.median_tree, sizes


@dataclass(kw_only=True, eq=False)
class RollerLocator(TreeLocator):
    name = "roller"

    def _grid(self, points: int) -> tuple[Callable[[Points, float], Partition], Sequence[float]]:
        return grids.midpoint_tree, super()._grid(points)[1]
