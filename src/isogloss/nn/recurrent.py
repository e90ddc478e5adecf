"""LSTMs over padded batches. Padding never changes the state of a real word."""

import torch
from torch import Tensor, nn


def present(lengths: Tensor, steps: int) -> Tensor:
    """Return whether each step holds a word, shape (texts, steps), from lengths (texts,)."""
    return torch.arange(steps, device=lengths.device) < lengths[:, None]


def last(states: Tensor, lengths: Tensor) -> Tensor:
    """Take (texts, steps, width) to each text's state at its last word, (texts, width)."""
    return states[torch.arange(len(states), device=states.device), lengths - 1]


def mean(states: Tensor, lengths: Tensor) -> Tensor:
    """Take (texts, steps, width) to the mean over each text's words, (texts, width)."""
    return (states * present(lengths, states.shape[1])[..., None]).sum(dim=1) / lengths[:, None]


def maximum(states: Tensor, lengths: Tensor) -> Tensor:
    """Take (texts, steps, width) to the maximum over each text's words, (texts, width)."""
    return states.masked_fill(~present(lengths, states.shape[1])[..., None], -torch.inf).amax(dim=1)


class Lstm(nn.Module):
    """h_t, c_t = LSTM(x_t, h_{t-1}, c_{t-1}), after Hochreiter and Schmidhuber (1997).

    x is (texts, steps, inputs), and h is (texts, steps, width).
    """

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.cells = nn.LSTM(inputs, width, batch_first=True)
        # An open forget gate lets early words reach the end (Jozefowicz et al. 2015).
        nn.init.ones_(self.cells.get_parameter("bias_hh_l0")[width : 2 * width])

    def forward(self, vectors: Tensor) -> Tensor:
        return self.cells(vectors)[0]  # type: ignore[no-any-return]


class BiLstm(nn.Module):
    """h_t = [LSTM(x_1 .. x_t); LSTM(x_n .. x_t)], after Graves and Schmidhuber (2005).

    x is (texts, steps, inputs), lengths are (texts,), and h is (texts, steps, 2 * width).

    Each text is reversed within its length. torch's packed sequences give the same states, but
    miss the CPU's fused kernel.
    """

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.forwards, self.backwards = Lstm(inputs, width), Lstm(inputs, width)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        backwards = _reversed(self.backwards(_reversed(vectors, lengths)), lengths)
        return torch.cat([self.forwards(vectors), backwards], dim=2)

    @staticmethod
    def ends(states: Tensor, lengths: Tensor) -> Tensor:
        """Return each direction's state once it has read the text, shape (texts, 2 * width)."""
        forwards, backwards = states.chunk(2, dim=2)
        return torch.cat([last(forwards, lengths), backwards[:, 0]], dim=1)


def _reversed(values: Tensor, lengths: Tensor) -> Tensor:
    texts, steps, width = values.shape
    source = (lengths[:, None] - 1 - torch.arange(steps, device=values.device)) % steps
    source += steps * torch.arange(texts, device=values.device)[:, None]
    return values.reshape(-1, width).index_select(0, source.flatten()).view(texts, steps, width)
