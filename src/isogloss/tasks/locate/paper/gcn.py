"""The highway GCN: text, smoothed over the mention graph by as much as each node allows."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from isogloss.nn.dense import ByteDropout, glorot_linear
from isogloss.nn.graph_convolution import GraphConvolution, HighwayConvolution
from isogloss.nn.sparse import SparseLinear, SparseMatrix
from isogloss.tasks.locate.paper.base import GraphLocator
from isogloss.tasks.locate.paper.graph import no_neighbours, normalised
from isogloss.tasks.locate.paper.nodes import Nodes
from isogloss.tasks.locate.paper.savable import SavableLocator
from isogloss.tasks.locate.problem import Rows

MIN_EPOCHS = 20
CHECK_EVERY = 5  # epochs; a check costs a third of one


class GcnNetwork(nn.Module):
    """The network of Rahimi, Cohn and Baldwin (2018), which looks `depth` links away.

        H0 = dropout(tanh(X W0 + b0))
        H1 ... Hn, from n = depth - 1 convolutions, with gates or without
        scores = Â Hn Wo + bo

    X is (nodes, words) and Â is (nodes, nodes). `forward` returns Â Hn for the rows of Â that are
    given as `last_links`, and `output` turns that into scores, shape (rows, classes).
    """

    def __init__(
        self, words: int, width: int, classes: int, depth: int, gates: bool, dropout: float
    ) -> None:
        super().__init__()
        self.embedding, self.dropout = SparseLinear(words, width), ByteDropout(dropout)
        layer = HighwayConvolution if gates else GraphConvolution
        self.layers = nn.ModuleList(layer(width) for _ in range(depth - 1))
        self.output = glorot_linear(width, classes)

    def forward(self, text: SparseMatrix, links: SparseMatrix, last_links: SparseMatrix) -> Tensor:
        states: Tensor = self.dropout(torch.tanh_(self.embedding(text)))
        for layer in self.layers:
            states = layer(links, states)
        return last_links @ states


def within_reach(links: csr_array, nodes: Rows, hops: int) -> Rows:
    """Return the nodes whose text reaches the given ones. `links` must have its diagonal."""
    for _ in range(hops):
        nodes = np.unique(links[nodes].indices).astype(np.int64)
    return nodes


@dataclass(kw_only=True, eq=False)
class GcnLocator(GraphLocator, SavableLocator):
    name = "gcn"
    uses, needs = ("text", "graph"), ("text",)
    learns_unlabelled_words = True

    dropout: float = 0.75
    depth: int = 3
    gates: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_range("depth", 1)

    def _attach(self, nodes: Nodes) -> None:
        super()._attach(nodes)
        self._states: Tensor | None = None

    def _build(self, classes: int) -> nn.Module:
        return GcnNetwork(
            len(self.tfidf), self.width, classes, self.depth, self.gates, self.dropout
        )

    def _inputs(self, nodes: Rows) -> tuple[SparseMatrix, SparseMatrix, SparseMatrix]:
        """Leave out every node too far away to matter. The result is the same, and comes sooner."""
        near = within_reach(self.links, nodes, self.depth)
        links = self.links[:, near]
        return SparseMatrix(self.text[near]), SparseMatrix(links[near]), SparseMatrix(links[nodes])

    def _learn(self, examples: Rows, held_out: Rows) -> None:
        self.network = network = self._build(self.class_cells.shape[0])
        inputs = {True: self._inputs(examples), False: self._inputs(held_out)}

        def loss(nodes: Rows) -> Tensor:
            return self._cross_entropy(network(*inputs[network.training]), nodes)

        schedule = self._schedule(min_epochs=MIN_EPOCHS, check_every=CHECK_EVERY)
        self._train(network, loss, examples, held_out, schedule)

    def _represent(self, nodes: Rows) -> Tensor:
        if self._states is None:
            self._states = self._through(self.text, self.links)
        return self._states[nodes.tolist()]

    def _represent_alone(self, text: csr_array) -> Tensor:
        return self._through(text, normalised(no_neighbours(text.shape[0])))

    def _through(self, text: csr_array, links: csr_array) -> Tensor:
        graph = SparseMatrix(links)
        return self.network(SparseMatrix(text), graph, graph)  # type: ignore[no-any-return]
