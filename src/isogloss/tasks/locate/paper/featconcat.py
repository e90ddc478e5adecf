"""FeatConcat: a node's words beside its row of the graph, through one hidden layer."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from torch import Tensor

from isogloss.nn.sparse import SparseLinear, SparseMatrix
from isogloss.tasks.locate.paper.base import GraphLocator
from isogloss.tasks.locate.paper.neural import NeuralLocator
from isogloss.tasks.locate.paper.perceptron import Perceptron
from isogloss.tasks.locate.problem import Rows


@dataclass(kw_only=True, eq=False)
class FeatConcatLocator(GraphLocator, NeuralLocator):
    name = "featconcat"
    uses = ("text", "graph")

    def _learn(self, examples: Rows, held_out: Rows) -> None:
        # A column that no example has would keep its random weights, and only add noise.
        graph = self._graph_features()
        graph = graph[:, np.unique(graph[examples].indices)]
        views = [self.text, graph] if self.informs["graph"].any() else [self.text]
        self._features = csr_array(hstack(views))
        hidden = SparseLinear(self._features.shape[1], self.width)
        self.network = Perceptron(hidden, self.width, self.class_cells.shape[0], self.dropout)
        self._train_in_batches(examples, held_out)

    def _represent(self, nodes: Rows) -> Tensor:
        return self.network(SparseMatrix(self._features[nodes]))  # type: ignore[no-any-return]

    def _represent_alone(self, text: csr_array) -> Tensor:
        # The words are the first columns, and the rest are empty.
        return self.network(SparseMatrix(text))  # type: ignore[no-any-return]
