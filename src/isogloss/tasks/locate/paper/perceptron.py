"""The classifier of one hidden layer that the text MLP, FeatConcat and DCCA end in."""

import torch
from torch import Tensor, nn

from isogloss.nn.dense import ByteDropout, glorot_linear
from isogloss.nn.sparse import SparseMatrix


class Perceptron(nn.Module):
    """H = dropout(ReLU(X W + b)) and scores = H Wo + bo (Rahimi, Cohn and Baldwin 2017, 2018).

    `forward` takes X, of shape (rows, inputs), and returns H, of shape (rows, width). `output`
    turns that into scores, shape (rows, classes).
    """

    def __init__(self, hidden: nn.Module, width: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.hidden, self.dropout = hidden, ByteDropout(dropout)
        self.output = glorot_linear(width, classes)

    def forward(self, rows: SparseMatrix | Tensor) -> Tensor:
        return self.dropout(torch.relu(self.hidden(rows)))  # type: ignore[no-any-return]
