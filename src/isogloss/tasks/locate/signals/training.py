"""The labels that a signal may learn from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.tasks.locate.clues import Background


@dataclass(frozen=True)
class Training:
    background: Background
    homes: csr_array  # (rows, cells); a labelled row sums to 1, and the others are empty
    weights: NDArray[np.float32]  # (rows,) an author's labelled rows sum to 1
    handle_homes: csr_array  # (handles, cells) known homes of people who have no posts
