"""The layers of Rahimi, Cohn and Baldwin (2018), "Semi-supervised User Geolocation via Graph
Convolutional Networks"."""

import torch
from torch import Tensor, nn

from isogloss.nn.dense import glorot_linear
from isogloss.nn.sparse import SparseMatrix

_CLOSED_GATE = -4.0  # lets 2% through, so a deep network starts out as a shallow one


class GraphConvolution(nn.Module):
    """H' = tanh(Â H W + b), after Rahimi, Cohn and Baldwin (2018).

    Â is (nodes, nodes), and H and H' are (nodes, width).
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear = glorot_linear(width, width)

    def forward(self, links: SparseMatrix, states: Tensor) -> Tensor:
        return torch.tanh_(self.linear(links @ states))


class HighwayConvolution(GraphConvolution):
    """A convolution of which each node takes as much as it chooses (Rahimi et al. 2018).

        T  = sigmoid(H Wt + bt)
        H' = T * tanh(Â H W + b) + (1 - T) * H

    Â is (nodes, nodes), and H, T and H' are (nodes, width).
    """

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.gate = nn.Linear(width, width)
        nn.init.orthogonal_(self.gate.weight)
        nn.init.constant_(self.gate.bias, _CLOSED_GATE)

    def forward(self, links: SparseMatrix, states: Tensor) -> Tensor:
        opening = torch.sigmoid_(self.gate(states))
        return torch.lerp(states, super().forward(links, states), opening)
