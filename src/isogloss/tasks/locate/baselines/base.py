"""What the baselines share: counts of words, and classes over the labelled homes."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from isogloss.errors import IsoglossError
from isogloss.places.distance import distance_km
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.paper.partitions import Points
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.text_locator import TextLocator, home_regions, region_cells
from isogloss.tasks.locate.wording import Numbers, Wording, holders

Partition = tuple[Numbers, Points]  # each point's class, and the point that stands for each class


@dataclass(kw_only=True, eq=False)
class CountingLocator(TextLocator):
    min_authors: int = 2  # of a word, among those learned from
    vocabulary: int = 100_000  # at most

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_range("min_authors", 1)
        self._check_range("vocabulary", 1)

    @abstractmethod
    def _learn(self, taught: Rows, held_out: Rows) -> None:
        """Call `_classes`, and fit to `counts`."""

    @abstractmethod
    def _log_likelihoods(self, counts: csr_array) -> Floats:
        """From (rows, words) to (rows, classes)."""

    def fit(self, problem: Problem) -> Self:
        nodes, wording = Nodes(problem, self.seed), Wording.of(problem.evidence)
        self._attach(problem, wording)
        taught = self._lessons(nodes)
        authors = holders(wording.take(wording.texts_of(taught)[0]).users)
        commonest = np.argsort(-authors, kind="stable")[: self.vocabulary]
        wanted = np.isin(np.arange(len(authors)), commonest) & (authors >= self.min_authors)
        wording = wording.only(wanted)
        self._attach(problem, wording)
        self.counts = wording.counts(wording.rows, len(problem.evidence))
        self._learn(self._lessons(nodes), nodes.checked)
        self.checked = nodes.checked
        self._calibrate(nodes, self.class_cells)
        return self

    def _points(self, rows: Rows) -> tuple[NDArray[np.bool_], Points]:
        """Return whether each row's label has a point, and those points."""
        wanted = pl.DataFrame({"row": rows.astype(np.uint32)})
        labels = wanted.join(self.problem.labels, on="row", how="left", maintain_order="left")
        points = labels.select("point_lat", "point_lon").cast(pl.Float64)
        return points["point_lat"].is_not_null().to_numpy(), points.drop_nulls().to_numpy()

    def _classes(self, rows: Rows, has_point: NDArray[np.bool_], partition: Partition) -> Numbers:
        """Set `class_cells`, and return each row's class. A class of points answers with the cell
        nearest to its own point. Labels that name only a region make a class for each."""
        (numbers, centres), cells = partition, self.problem.cells
        km = distance_km(
            centres[:, :1], centres[:, 1:], *cells.table.select("lat", "lon").to_numpy().T
        )
        nearest = from_entries(np.arange(len(km)), km.argmin(axis=1), 1, km.shape)
        regions, by_region = np.unique(
            home_regions(self.problem)[rows[~has_point]], return_inverse=True
        )
        self.class_cells = csr_array(vstack([nearest, region_cells(cells)[regions]]))
        classes = np.empty(len(rows), np.int64)
        classes[has_point], classes[~has_point] = numbers, len(centres) + by_region
        return classes

    def _scores(self, nodes: Rows) -> Floats:
        # Words are not independent, so a long text would be far too sure. The order is unchanged.
        counts = self.counts[nodes]
        sizes = np.maximum(counts.sum(axis=1), 1)[:, None]
        return np.asarray(2 * self._log_likelihoods(counts) / np.sqrt(sizes), np.float32)

    @classmethod
    def _cannot_be_saved(cls) -> IsoglossError:
        return IsoglossError(
            f"--method {cls.name}: is a baseline for evaluate and locate, and cannot be saved. "
            "Train fused or deepgeoloc."
        )
