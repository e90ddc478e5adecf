"""The processes that train one network together. Each holds a copy, and takes part of a batch."""

from collections.abc import Iterable

import torch
from torch import Tensor, distributed, nn

from isogloss.nn.batches import Examples


class Team:
    """A team of one needs no process group, and changes nothing."""

    def __init__(self, rank: int = 0, size: int = 1) -> None:
        self.rank, self.size = rank, size

    def share(self, batch: Examples) -> tuple[Examples, float]:
        """Return this member's examples, and their weight in the batch's mean."""
        if len(batch) < 2 * self.size:  # batch normalisation needs two
            return batch, 1 / self.size
        own = batch[self.rank :: self.size]
        return own, len(own) / len(batch)

    def total(self, value: float) -> float:
        if self.size == 1:
            return value
        summed = torch.tensor(value, dtype=torch.float64)
        distributed.all_reduce(summed)
        return summed.item()

    def add_gradients(self, parameters: Iterable[nn.Parameter]) -> None:
        """Sum them over the team. A weight that no member used keeps none, so Adam passes it by."""
        if self.size == 1:
            return
        weights = [weight for weight in parameters if weight.requires_grad]
        used = torch.tensor([weight.grad is not None for weight in weights]).to(weights[0])
        flat = torch.cat([used, *(_gradient(weight).flatten() for weight in weights)])
        distributed.all_reduce(flat)
        used, *sums = torch.split(flat, [len(weights), *(weight.numel() for weight in weights)])
        for weight, users, summed in zip(weights, used.tolist(), sums, strict=True):
            weight.grad = _gradient(weight).copy_(summed.view_as(weight)) if users else None


def _gradient(weight: Tensor) -> Tensor:
    return torch.zeros_like(weight) if weight.grad is None else weight.grad
