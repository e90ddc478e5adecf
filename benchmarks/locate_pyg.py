"""The peer: the same highway GCN, written with PyTorch Geometric's GCNConv.

It shares our features, graph, classes, optimiser and stopping rule, and follows PyG's advice for
speed: a sparse CSR adjacency, normalised once. Its input is sparse too.
"""

import time
import warnings
from dataclasses import dataclass
from typing import ClassVar

import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from isogloss.nn.device import best_device
from isogloss.tasks.locate.paper.gcn import CHECK_EVERY, MIN_EPOCHS, GcnLocator
from isogloss.tasks.locate.problem import Rows

# PyG 2.8 compiles a few helper classes with TorchScript on import, and recent torch has dropped
# it. GCNConv is not among them.
if not hasattr(torch.jit, "script"):
    torch.jit.script = lambda unchanged: unchanged

from torch_geometric.nn import GCNConv


class PygNetwork(nn.Module):
    def __init__(self, words: int, width: int, classes: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(words, width)))
        self.bias = nn.Parameter(torch.zeros(width))
        self.dropout = nn.Dropout(dropout)
        hidden = range(depth - 1)
        self.convolutions = nn.ModuleList(GCNConv(width, width, normalize=False) for _ in hidden)
        self.gates = nn.ModuleList(nn.Linear(width, width) for _ in hidden)
        for gate in self.gates:
            nn.init.orthogonal_(gate.weight)
            nn.init.constant_(gate.bias, -4)
        self.last = GCNConv(width, classes, normalize=False)
        self.output = nn.Identity()  # `last` has already given the scores

    def forward(self, text: Tensor, links: Tensor) -> Tensor:
        states = self.dropout(torch.tanh(torch.sparse.mm(text, self.weight) + self.bias))
        for convolution, gate in zip(self.convolutions, self.gates, strict=True):
            opening = torch.sigmoid(gate(states))
            states = opening * torch.tanh(convolution(states, links)) + (1 - opening) * states
        return self.last(states, links)


def _sparse(matrix: csr_array) -> Tensor:
    matrix = matrix.sorted_indices()
    parts = matrix.indptr.astype("int64"), matrix.indices.astype("int64"), matrix.data
    with warnings.catch_warnings(action="ignore"):  # that these tensors are in beta
        return torch.sparse_csr_tensor(*parts, matrix.shape, device=best_device())


@dataclass(kw_only=True, eq=False)
class PygLocator(GcnLocator):
    seconds: ClassVar[float] = 0  # of the last fit: training and predicting, and nothing else

    mixed_precision: bool = False

    def _learn(self, examples: Rows, held_out: Rows) -> None:
        start = time.perf_counter()
        classes = self.class_cells.shape[0]
        network = PygNetwork(len(self.tfidf), self.width, classes, self.depth, self.dropout)
        self.network, inputs = network, (_sparse(self.text), _sparse(self.links))

        def loss(nodes: Rows) -> Tensor:
            return self._cross_entropy(network(*inputs)[torch.tensor(nodes)], nodes)

        schedule = self._schedule(min_epochs=MIN_EPOCHS, check_every=CHECK_EVERY)
        self._train(network, loss, examples, held_out, schedule)
        with torch.no_grad():
            self._states = network(*inputs)
        PygLocator.seconds = time.perf_counter() - start

    def _telling_words(self, rows: Rows, cells: Rows) -> None:
        return None
