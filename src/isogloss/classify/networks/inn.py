"""The informed neural network of Bashar, Nayak and Balasubramaniam (2022), "Deep learning based
topic and sentiment analysis: COVID19 information seeking on social media"."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from isogloss.classify.classifier import Floats
from isogloss.classify.networks.lstm import LstmSummary
from isogloss.classify.networks.words import WordNetwork
from isogloss.classify.vader import vader_scores
from isogloss.text.tokens import Tokens

# Most words are neutral, so the shares move by about a tenth round these. Left so, they would be
# learned too slowly to count before the LSTM has overfitted.
_USUAL_SHARES, _USUAL_SPREAD = (0.1, 0.8, 0.1), 0.1


class InformedBody(nn.Module):
    """The paper's Figure 2:

        k = max(0, v Wk + bk)    FC_k, on VADER's negative, neutral and positive shares
        y = [d; k] Ws + bs       FC_s, with d from the LSTM

    v is (texts, 3), d and k are (texts, hidden), and y is (texts, classes).
    """

    def __init__(self, summary: LstmSummary, hidden: int, classes: int) -> None:
        super().__init__()
        self.summary, self.knowledge = summary, nn.Linear(3, hidden)
        self.output = nn.Linear(2 * hidden, classes)

    def forward(self, vectors: Tensor, lengths: Tensor, shares: Tensor) -> Tensor:
        known = self.knowledge((shares - shares.new_tensor(_USUAL_SHARES)) / _USUAL_SPREAD).relu()
        return self.output(torch.cat([self.summary(vectors, lengths), known], dim=1))  # type: ignore[no-any-return]


@dataclass(kw_only=True, eq=False)
class InformedLstm(WordNetwork):
    def _body(self, width: int, classes: int) -> nn.Module:
        return InformedBody(LstmSummary(width, self.hidden, self.dropout), self.hidden, classes)

    def _knowledge(self, tokens: Tokens) -> list[Floats]:
        return [vader_scores(tokens.texts)[:, :3]]
