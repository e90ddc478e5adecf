"""Signals turn evidence into clues about cells. Each learns from one set of labelled rows."""

from dataclasses import dataclass
from typing import Protocol

from scipy.sparse import csr_array

from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.problem import Rows
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.clues import Clue


@dataclass(frozen=True)
class Training:
    """The labels that a signal may learn from."""

    fold: int
    background: Background
    homes: csr_array  # (rows, cells); a labelled row sums to 1, and the others are empty
    weights: Floats  # (rows,) an author's labelled rows sum to 1


class Scorer(Protocol):
    def clues(self, rows: Rows) -> list[Clue]:
        """Return the same kinds of clue, in the same order, for any batch of rows."""


class Signal(Protocol):
    def learn(self, training: Training) -> Scorer: ...


@dataclass(frozen=True)
class Fixed:
    """A signal that needs no labels, or has done its learning."""

    scorer: Scorer

    def learn(self, training: Training) -> Scorer:
        return self.scorer
