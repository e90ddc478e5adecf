"""What the methods that read only the wording of posts share."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from isogloss.errors import IsoglossError
from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import row_shares, scale_rows
from isogloss.tasks.locate.cells import Cells, Floats
from isogloss.tasks.locate.paper.base import PaperLocator
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.wording import Wording

MIN_TEACHERS = 5  # labelled authors with text, beyond those held out


@dataclass(kw_only=True, eq=False)
class TextLocator(PaperLocator):
    uses = needs = ("text",)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.class_cells: csr_array  # (classes, cells); rows sum to 1

    def _attach(self, problem: Problem, wording: Wording) -> None:
        self.problem, self.trained = problem, True
        # People who have a label and no posts are numbered after the rows.
        nodes = len(problem.evidence) + problem.absent.height
        self.informs = {"text": np.bincount(wording.rows, wording.sizes, nodes) > 0}

    def _lessons(self, nodes: Nodes) -> Rows:
        """Return the labelled rows that have text and are not held out."""
        rows = np.sort(self.problem.labelled)
        rows = rows[self.informs["text"][rows] & ~nodes.hidden()[rows]]
        self._check_teachers(rows)
        return rows

    def _check_teachers(self, rows: Rows) -> None:
        teachers = len(np.unique(self.problem.evidence.owners[rows]))
        if teachers < MIN_TEACHERS:
            raise IsoglossError(
                f"--method {self.name}: only {teachers} labelled authors have words to learn "
                "from. Give more with --labels, or use --method fused."
            )

    def _chances(self, rows: Rows) -> Floats:
        by_cell = softmax(self._scores(rows) / self.temperature) @ self.class_cells
        chances = self._anywhere(by_cell)
        return np.ascontiguousarray(chances / chances.sum(axis=1, keepdims=True), np.float32)


def home_regions(problem: Problem) -> Rows:
    """Return each row's position in `cells.regions`, or -1 without a label."""
    homes = csr_array(problem.homes @ problem.cells.region_shares)
    return np.where(np.diff(homes.indptr) > 0, homes.argmax(axis=1), -1)


def region_cells(cells: Cells) -> csr_array:
    """How each region's authors divide among the cells, shape (regions, cells)."""
    return row_shares(csr_array(scale_rows(cells.region_shares, cells.prior).T))
