"""DCCA: learn without labels what the text and the graph agree on, then classify that."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from isogloss.errors import warn
from isogloss.nn.cca import LinearCCA, total_correlation
from isogloss.nn.dense import glorot_linear
from isogloss.nn.device import best_device
from isogloss.nn.sparse import SparseLinear, SparseMatrix
from isogloss.tasks.locate.paper.base import GraphLocator
from isogloss.tasks.locate.paper.neural import NeuralLocator
from isogloss.tasks.locate.paper.perceptron import Perceptron
from isogloss.tasks.locate.problem import Rows

_RIDGE = 1e-4
_BATCH_SIZE = 2000  # covariances need far more rows than columns
_NODES_PER_COMPONENT = 20
_HELD_SHARE = 0.2
_TOLERANCE = 0.01  # in the mean correlation, which creeps up for hundreds of epochs


class Encoders(nn.Module):
    """f1(X) and f2(Â), each ReLU(V W1 + b1) W2 + b2 of its view V (Rahimi et al. 2018).

    X is (rows, words), the rows of Â are (rows, nodes), and each result is (rows, components).
    """

    def __init__(self, words: int, nodes: int, width: int, components: int) -> None:
        super().__init__()
        self.text, self.graph = (
            nn.Sequential(SparseLinear(inputs, width), nn.ReLU(), glorot_linear(width, components))
            for inputs in (words, nodes)
        )

    def forward(self, text: csr_array, links: csr_array) -> tuple[Tensor, Tensor]:
        return self.text(SparseMatrix(text)), self.graph(SparseMatrix(links))


@dataclass(kw_only=True, eq=False)
class DccaLocator(GraphLocator, NeuralLocator):
    name = "dcca"
    uses = needs = ("text", "graph")
    learns_unlabelled_words = True

    components: int = 100
    encoder_width: int = 300

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_range("components", 1)
        self._check_range("encoder_width", 1)

    def _learn(self, examples: Rows, held_out: Rows) -> None:
        paired = np.flatnonzero(self.informs["text"] & self.informs["graph"])
        if self.problem.evidence.unit == "post":
            # No unlabelled post may bear on the answer for another.
            paired = np.intersect1d(paired, examples)
        components = min(self.components, len(paired) // _NODES_PER_COMPONENT)
        self._encoders: Encoders | None = None
        if components:
            self._correlate(np.random.default_rng(self.seed).permutation(paired), components)
            hidden: nn.Module = glorot_linear(2 * components, self.width)
        else:
            warn(
                f"Only {len(paired)} {self.problem.evidence.unit}s have both text and mentions "
                "that link them, so dcca has nothing to correlate. It uses the text alone."
            )
            hidden = SparseLinear(len(self.tfidf), self.width)
        self.network = Perceptron(hidden, self.width, self.class_cells.shape[0], self.dropout)
        self._train_in_batches(examples, held_out)

    def _correlate(self, paired: Rows, components: int) -> None:
        graph = self._graph_features()
        encoders = Encoders(len(self.tfidf), graph.shape[1], self.encoder_width, components)

        def loss(nodes: Rows) -> Tensor:
            by_text, by_graph = encoders(self.text[nodes], graph[nodes])
            return -total_correlation(by_text, by_graph, _RIDGE)

        held = int(_HELD_SHARE * len(paired))
        schedule = self._schedule(batch_size=_BATCH_SIZE, tolerance=_TOLERANCE * components)
        self._train(encoders, loss, paired[held:], paired[:held], schedule)
        self._encoders, self._cca = encoders, LinearCCA(components).to(best_device())
        with torch.no_grad():
            by_text, by_graph = encoders(self.text, graph)
            self._cca.fit(by_text[paired.tolist()], by_graph[paired.tolist()], _RIDGE)
            self._shared = self._cca(by_text, by_graph)

    def _represent(self, nodes: Rows) -> Tensor:
        if self._encoders is None:
            return self._represent_alone(self.text[nodes])
        return self.network(self._shared[nodes.tolist()])  # type: ignore[no-any-return]

    def _represent_alone(self, text: csr_array) -> Tensor:
        if self._encoders is None:
            return self.network(SparseMatrix(text))  # type: ignore[no-any-return]
        unlinked = csr_array((text.shape[0], 1), dtype=np.float32)
        return self.network(self._cca(*self._encoders(text, unlinked)))  # type: ignore[no-any-return]
