"""Attention over padded batches. Padding gets no weight."""

import torch
from torch import Tensor, nn

from isogloss.nn.dense import ByteDropout
from isogloss.nn.recurrent import present


class AttentionPooling(nn.Module):
    """A weighted sum of a text's states, after Zhou et al. (2016):

        a = softmax(tanh(H) w)
        r = sum_t a_t h_t

    `projected` puts tanh(H W + b) for tanh(H), after Yang et al. (2016).
    H is (texts, steps, width), lengths are (texts,), a is (texts, steps) and r is (texts, width).
    """

    def __init__(self, width: int, projected: bool = False) -> None:
        super().__init__()
        self.projection = nn.Linear(width, width) if projected else nn.Identity()
        self.query = nn.Linear(width, 1, bias=False)

    def weights(self, states: Tensor, lengths: Tensor) -> Tensor:
        scores: Tensor = self.query(torch.tanh(self.projection(states)))[..., 0]
        return scores.masked_fill(~present(lengths, states.shape[1]), -torch.inf).softmax(dim=1)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        return (self.weights(states, lengths)[..., None] * states).sum(dim=1)


class SelfAttention(nn.Module):
    """Multi-head attention of a text to itself, after Vaswani et al. (2017):

        head_i = softmax(X Q_i (X K_i)^T / sqrt(d)) X V_i,  with d = width / heads
        Y = [head_1; ...; head_h] O

    X and Y are (texts, steps, width), and lengths are (texts,).
    """

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.projections, self.output = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        projected = self.projections(states).unflatten(2, (3, self.heads, -1))
        queries, keys, values = projected.permute(2, 0, 3, 1, 4)
        visible = present(lengths, states.shape[1])[:, None, None]
        heads = nn.functional.scaled_dot_product_attention(queries, keys, values, visible)
        return self.output(heads.transpose(1, 2).flatten(2))  # type: ignore[no-any-return]


class TransformerLayer(nn.Module):
    """Vaswani et al.'s (2017) encoder layer, normalised first as in Xiong et al. (2020):

        Z = X + SelfAttention(LayerNorm(X))
        Y = Z + max(0, LayerNorm(Z) W1 + b1) W2 + b2

    X, Z and Y are (texts, steps, width), and W1 is (width, 2 * width).
    """

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.norm, self.attention = nn.LayerNorm(width), SelfAttention(width, heads)
        self.dense = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.dropout = ByteDropout(dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        states = states + self.dropout(self.attention(self.norm(states), lengths))
        return states + self.dropout(self.dense(states))  # type: ignore[no-any-return]
