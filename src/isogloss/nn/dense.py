"""Small dense layers."""

import torch
from torch import Tensor, nn

_LEVELS = 256


def glorot_linear(inputs: int, outputs: int) -> nn.Linear:
    """A linear layer with Glorot and Bengio's (2010) uniform weights, and no bias to begin with."""
    layer = nn.Linear(inputs, outputs)
    nn.init.xavier_uniform_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class ByteDropout(nn.Module):
    """Dropout (Srivastava et al. 2014): y = x m / (1 - rate), with m ~ Bernoulli(1 - rate).

    On a CPU, torch's own draws a number for each value, and costs more than the layer before it.
    This spends one random byte on each, so the rate is rounded down to a multiple of 1/256.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped_levels = int(rate * _LEVELS)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.dropped_levels:
            return values
        words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
        draws = words.random_(-(2**63), None).view(torch.uint8)[: values.numel()]
        mask = draws.ge_(self.dropped_levels).view(values.shape).to(values.dtype)
        return values * mask.mul_(_LEVELS / (_LEVELS - self.dropped_levels))
