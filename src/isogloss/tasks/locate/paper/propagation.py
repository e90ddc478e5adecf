"""Label propagation over the mention graph, after Zhu and Ghahramani (2002). It needs no torch."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, eye_array

from isogloss.errors import IsoglossError, warn
from isogloss.progress import track
from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import row_shares, scale_rows, times_dense, without_small
from isogloss.tasks.locate.cells import NEAR, Floats
from isogloss.tasks.locate.paper.base import GraphLocator
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.problem import Problem, Rows

_DOUBT = 1.0  # an imagined neighbour who knows nothing, so that labels fade with each hop
_FLOOR = 0.002  # smaller shares are dropped, which keeps the beliefs sparse
_NEARBY = 0.3  # of a vote goes to the cells around it


def propagate(links: csr_array, homes: csr_array, rounds: int) -> csr_array:
    """Return the sum of each node's neighbours' beliefs, shape (nodes, cells).

    A labelled node believes its label, and any other the mean of its neighbours' last beliefs.
    """
    unlabelled = homes.sum(axis=1) == 0
    votes = links @ homes
    for _ in track(range(rounds - 1), "Spreading labels", rounds - 1):
        guesses = without_small(scale_rows(row_shares(votes, _DOUBT), unlabelled), _FLOOR)
        votes = links @ (homes + guesses)
    return votes


@dataclass(kw_only=True, eq=False)
class PropagationLocator(GraphLocator):
    name = "propagation"
    uses = needs = ("graph",)

    rounds: int = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_range("rounds", 1)

    def fit(self, problem: Problem) -> Self:
        nodes = Nodes(problem, self.seed)
        if not nodes.labels.height:
            raise IsoglossError(
                "--method propagation: nobody has a geotag or a clear profile location, so there "
                "is nothing to spread. Give --labels, or use --method fused."
            )
        links = self._neighbours(nodes)
        if not links.nnz:
            warn("No mentions link the authors, so propagation places none of them.")
        self.problem, self.checked, self.trained = problem, nodes.checked, True
        near = problem.cells.likeness[:, :, NEAR] * problem.cells.prior
        self._blur = _NEARBY * near / near.sum(axis=1, keepdims=True)
        self._blur += (1 - _NEARBY) * np.eye(len(near), dtype=np.float32)

        # Held-out nodes hear no held-out label. Everyone else hears all labels.
        hidden = nodes.hidden()
        blind = propagate(links, without_small(scale_rows(nodes.homes, ~hidden), 1e-9), self.rounds)
        full = propagate(links, nodes.homes, self.rounds)
        self._votes = csr_array(scale_rows(blind, hidden) + scale_rows(full, ~hidden))
        self.informs = {"graph": self._votes.sum(axis=1) > 0}
        self._calibrate(nodes, eye_array(len(problem.cells), format="csr"))
        return self

    def _scores(self, nodes: Rows) -> Floats:
        return np.log(
            times_dense(self._votes[nodes], self._blur) + _DOUBT * self.problem.cells.prior
        )

    def _chances(self, rows: Rows) -> Floats:
        return softmax(self._scores(rows) / self.temperature)
