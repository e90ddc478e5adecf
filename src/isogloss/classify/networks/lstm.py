"""The plain LSTM against which Bashar, Nayak and Balasubramaniam (2022) measure their INN."""

from dataclasses import dataclass

from torch import Tensor, nn

from isogloss.classify.networks.words import WordNetwork
from isogloss.nn.dense import ByteDropout
from isogloss.nn.recurrent import Lstm, last


class LstmSummary(nn.Module):
    """d = max(0, h_n W + b), the paper's FC_d on the LSTM's state at the last word.

    Vectors (texts, steps, width) and lengths (texts,) give (texts, hidden).
    """

    def __init__(self, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.lstm = Lstm(width, hidden)
        self.dense = nn.Sequential(ByteDropout(dropout), nn.Linear(hidden, hidden), nn.ReLU())

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        return self.dense(last(self.lstm(vectors), lengths))  # type: ignore[no-any-return]


class _Body(nn.Module):
    def __init__(self, summary: LstmSummary, hidden: int, classes: int) -> None:
        super().__init__()
        self.summary, self.output = summary, nn.Linear(hidden, classes)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        return self.output(self.summary(vectors, lengths))  # type: ignore[no-any-return]


@dataclass(kw_only=True, eq=False)
class PlainLstm(WordNetwork):
    """The paper states no sizes, so its preset changes none."""

    def _body(self, width: int, classes: int) -> nn.Module:
        return _Body(LstmSummary(width, self.hidden, self.dropout), self.hidden, classes)
