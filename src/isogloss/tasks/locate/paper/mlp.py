"""The text MLP: from an author's own words to k-d or k-means classes."""

from dataclasses import dataclass

from scipy.sparse import csr_array
from torch import Tensor, nn

from isogloss.nn.sparse import SparseLinear, SparseMatrix
from isogloss.tasks.locate.paper.perceptron import Perceptron
from isogloss.tasks.locate.paper.savable import SavableLocator
from isogloss.tasks.locate.problem import Rows


@dataclass(kw_only=True, eq=False)
class MlpLocator(SavableLocator):
    name = "mlp"
    uses = needs = ("text",)

    def _build(self, classes: int) -> nn.Module:
        hidden = SparseLinear(len(self.tfidf), self.width)
        return Perceptron(hidden, self.width, classes, self.dropout)

    def _learn(self, examples: Rows, held_out: Rows) -> None:
        self.network = self._build(self.class_cells.shape[0])
        self._train_in_batches(examples, held_out)

    def _represent(self, nodes: Rows) -> Tensor:
        return self._represent_alone(self.text[nodes])

    def _represent_alone(self, text: csr_array) -> Tensor:
        return self.network(SparseMatrix(text))  # type: ignore[no-any-return]
