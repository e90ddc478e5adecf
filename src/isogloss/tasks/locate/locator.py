"""What every method of locating provides."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from isogloss.model_folder import ModelFolder
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.text.ngrams import Ngrams

T = TypeVar("T")

SIGNALS = ("geotag", "profile", "places", "text", "graph", "dialect")


@dataclass(frozen=True)
class Support:
    """How far one signal favours a given cell for each row of a block."""

    strength: Floats  # (rows,) about a log-ratio, so 0 is indifference
    # The row's n-grams that favour the cell most: (rows, few) columns, padded with -1.
    ngrams: NDArray[np.int32] | None = None
    weights: Floats | None = None  # the same shape: the attention that each got, if there is any


@dataclass(frozen=True)
class Beliefs:
    """What a method makes of a block of rows."""

    rows: Rows
    chances: Floats  # (rows, cells); each row sums to 1, and may be changed in place
    informed: NDArray[np.bool_]  # whether there was any evidence at all
    # From a cell for each row to each signal's support for it.
    explain: Callable[[NDArray[np.int64]], dict[str, Support]] = field(default=lambda _: {})


class Locator(Protocol):
    """A method's own settings are further keywords of its constructor, each with a default."""

    trained: bool
    checked: Rows  # labelled rows that `apply` scores as if they had no label

    def __init__(self, *, signals: Collection[str], seed: int, shareable: bool = False) -> None:
        """If `shareable`, `fit` uses no feature or place of fewer than 10 authors."""

    def ngrams(self, unit: str) -> Ngrams:
        """What `Evidence.words` must hold, for rows that are authors or posts."""

    def fit(self, problem: Problem) -> Self:
        """Learn from the problem's labels; or, if restored from a folder, only attach to it."""

    def apply(
        self, rows: Rows, summarise: Callable[[Beliefs], T], *, blind: bool = False
    ) -> list[T]:
        """Summarise beliefs about the rows, a block at a time and in any order.

        If `blind`, a profile that supplied a row's label is hidden, and unlabelled rows are scored
        as the checked ones are.
        """

    def to_folder(self) -> ModelFolder:
        """Return what was learned. Anything by cell is stored by `problem.stored_cells`."""

    @classmethod
    def from_folder(cls, saved: ModelFolder, *, signals: Collection[str], seed: int) -> Self:
        """`problem.remembered` will map the stored cells to those of the problem given to `fit`."""
