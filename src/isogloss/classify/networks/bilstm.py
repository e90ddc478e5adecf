"""The BiLSTMs of Essam et al. (2021), "Location Analysis for Arabic COVID-19 Twitter Data Using
Enhanced Dialect Identification Models"."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from torch import Tensor, nn

from isogloss.classify.networks.words import WordNetwork
from isogloss.nn.attention import AttentionPooling
from isogloss.nn.dense import ByteDropout
from isogloss.nn.recurrent import BiLstm

Pooling = Callable[[Tensor, Tensor], Tensor]


class BiLstmBody(nn.Module):
    """y = max(0, pool(BiLSTM(x))) W + b.

    x is (texts, steps, width), the pooled states are (texts, 2 * hidden), y is (texts, classes).
    """

    def __init__(self, lstm: BiLstm, pool: Pooling, output: nn.Linear, dropout: float) -> None:
        super().__init__()
        self.lstm, self.pool = lstm, pool
        self.output = nn.Sequential(nn.ReLU(), ByteDropout(dropout), output)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        return self.output(self.pool(self.lstm(vectors, lengths), lengths))  # type: ignore[no-any-return]


@dataclass(kw_only=True, eq=False)
class PlainBiLstm(WordNetwork):
    PAPER: ClassVar[dict[str, Any]] = {
        "dimensions": 300,
        "hidden": 100,
        "max_words": 30,
        "dropout": 0.8,
    }

    def _body(self, width: int, classes: int) -> nn.Module:
        output = nn.Linear(2 * self.hidden, classes)
        return BiLstmBody(BiLstm(width, self.hidden), self._pooling(), output, self.dropout)

    def _pooling(self) -> Pooling:
        return BiLstm.ends


@dataclass(kw_only=True, eq=False)
class AttentionBiLstm(PlainBiLstm):
    def _pooling(self) -> Pooling:
        return AttentionPooling(2 * self.hidden)
