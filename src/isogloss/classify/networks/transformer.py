"""The self-attention and transformer rows of the dialect paper's Table 3.

The paper names these two and describes neither, so they are the plainest of their kinds.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from isogloss.classify.networks.words import WordNetwork
from isogloss.errors import IsoglossError
from isogloss.nn.attention import SelfAttention, TransformerLayer
from isogloss.nn.dense import ByteDropout
from isogloss.nn.recurrent import mean

_LAYER_DROPOUT = 0.1


class AttendingBody(nn.Module):
    """y = mean_t(layers(x W + p_t)) Wo + bo, where p is learned for each of `places` steps, if any.

    x is (texts, steps, width), the states are (texts, steps, hidden), and y is (texts, classes).
    """

    def __init__(
        self, entry: nn.Linear, places: int, layers: list[nn.Module], output: nn.Module
    ) -> None:
        super().__init__()
        self.entry, self.layers, self.output = entry, nn.ModuleList(layers), output
        self.places = nn.Parameter(torch.zeros(places, entry.out_features)) if places else None

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        states = self.entry(vectors)
        if self.places is not None:
            states = states + self.places[: states.shape[1]]
        for layer in self.layers:
            states = layer(states, lengths)
        return self.output(mean(states, lengths))  # type: ignore[no-any-return]


@dataclass(kw_only=True, eq=False)
class SelfAttending(WordNetwork):
    """One layer of self-attention, blind to the order of the words."""

    PAPER: ClassVar[dict[str, Any]] = {"dimensions": 300, "max_words": 30}

    heads: int = 4
    learning_rate: float = 0.002

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hidden % self.heads:
            raise IsoglossError(
                f"--setting heads={self.heads}: does not divide hidden={self.hidden}. "
                "Give a number that does."
            )

    def _body(self, width: int, classes: int) -> nn.Module:
        layers: list[nn.Module] = [SelfAttention(self.hidden, self.heads)]
        return AttendingBody(nn.Linear(width, self.hidden), 0, layers, self._output(classes))

    def _output(self, classes: int) -> nn.Module:
        return nn.Sequential(ByteDropout(self.dropout), nn.Linear(self.hidden, classes))


@dataclass(kw_only=True, eq=False)
class Transformer(SelfAttending):
    layers: int = 1

    def _body(self, width: int, classes: int) -> nn.Module:
        layers: list[nn.Module] = [
            TransformerLayer(self.hidden, self.heads, _LAYER_DROPOUT) for _ in range(self.layers)
        ]
        entry = nn.Linear(width, self.hidden)
        return AttendingBody(entry, self.max_words, layers, self._output(classes))
