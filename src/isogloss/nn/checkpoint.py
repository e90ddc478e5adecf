"""The state of a training run, and its file."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from isogloss.errors import IsoglossError
from isogloss.nn.device import random_state
from isogloss.output import staged_file


@dataclass
class Run:
    network: nn.Module
    optimiser: torch.optim.Optimizer
    epoch: int = 0  # how many are done
    batch: int = 0  # how many of the next epoch's are done
    random: Tensor | None = None  # the generator's state when the restored checkpoint was saved
    best_epoch: int = 0
    best_loss: float = math.inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    def note(self, loss: float, tolerance: float) -> None:
        """Keep the present weights if their held-out loss is the lowest yet, by the tolerance."""
        if loss < self.best_loss - tolerance:
            self.best_epoch, self.best_loss = self.epoch, loss
            self.best_weights = {n: w.clone() for n, w in self._weights().items()}

    def take(self, weights: dict[str, Tensor]) -> None:
        self.network.load_state_dict(self._frozen() | weights)

    def _frozen(self) -> dict[str, Tensor]:
        named = self.network.named_parameters(remove_duplicate=False)
        return {name: weight for name, weight in named if not weight.requires_grad}

    def _weights(self) -> dict[str, Tensor]:
        """Frozen weights are left out: in a pretrained network they are most of the file."""
        frozen = self._frozen()
        return {n: w for n, w in self.network.state_dict().items() if n not in frozen}

    def state(self) -> dict[str, Tensor]:
        counters = [self.epoch, self.batch, self.best_epoch, self.best_loss]
        groups = {
            "run": {
                "counters": torch.tensor(counters, dtype=torch.float64),
                "random": random_state(),
            },
            "latest": self._weights(),
            "best": self.best_weights,
            **self.optimiser.state_dict()["state"],  # by the number of each parameter
        }
        return {
            f"{group}/{name}": tensor.contiguous().clone()  # tied weights may not share memory
            for group, named in groups.items()
            for name, tensor in named.items()
        }

    def load(self, state: dict[str, Tensor]) -> None:
        groups: dict[str, dict[str, Tensor]] = {"best": {}}
        for key, tensor in state.items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = tensor
        epoch, batch, best_epoch, self.best_loss = groups["run"]["counters"].tolist()
        self.batch, self.random = int(batch), groups["run"]["random"]
        self.take(groups["latest"])
        self.epoch, self.best_epoch, self.best_weights = int(epoch), int(best_epoch), groups["best"]
        moments = {int(group): named for group, named in groups.items() if group.isdigit()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})

    def save(self, path: Path) -> None:
        with staged_file(path) as staged:
            save_file(self.state(), staged)

    def restore(self, path: Path) -> None:
        try:
            self.load(load_file(path))
        except (KeyError, ValueError, RuntimeError, SafetensorError) as error:
            raise IsoglossError(
                f"{path}: not a checkpoint of this network. Remove it to train from the start."
            ) from error
