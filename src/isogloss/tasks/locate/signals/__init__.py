"""Signals turn evidence into clues about cells. Each learns from one set of labelled rows."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from isogloss.tasks.locate.clues import Clue
from isogloss.tasks.locate.signals.training import Training

Scorer = Callable[[NDArray[np.int64]], list[Clue]]


class Signal(Protocol):
    def learn(self, training: Training) -> Scorer:
        """Return the function that gives clues for a batch of rows."""
