"""The one training loop: Adam, early stopping, and checkpoints to resume from."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from isogloss.errors import IsoglossError
from isogloss.nn.checkpoint import Run
from isogloss.nn.device import best_device, has_fast_bfloat16, seeded
from isogloss.progress import stage

Examples = NDArray[np.int64]
Loss = Callable[[Examples], Tensor]  # the mean over the numbered examples

CHECKPOINT_SECONDS = 60


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    epochs: int  # at most
    batch_size: int | None = None  # None takes all examples at once, in their given order
    patience: int = 10  # epochs without a lower held-out loss
    tolerance: float = 0.0  # a smaller fall in it does not count
    min_epochs: int = 0
    check_every: int = 1  # epochs
    weight_decay: float = 0.0
    mixed_precision: bool = True  # bfloat16 products, where the hardware has them


def train(
    network: nn.Module,
    loss: Loss,
    examples: Examples,
    held_out: Examples,
    schedule: Schedule,
    *,
    seed: int,
    checkpoint: Path | None = None,
    description: str = "Training",
) -> Run:
    """Leave the network on the best device, in evaluation mode, with the weights that did best on
    `held_out`; or with the last weights, if that is empty.

    A run that resumes from `checkpoint` ends exactly as if it had never stopped.
    """
    device = best_device()
    optimiser = torch.optim.AdamW(
        network.to(device).parameters(),
        schedule.learning_rate,
        weight_decay=schedule.weight_decay,
        fused=True,
    )
    run, saved_at = Run(network, optimiser), time.monotonic()
    if checkpoint and checkpoint.exists():
        run.restore(checkpoint)
    mixed = schedule.mixed_precision and has_fast_bfloat16()

    def measure(batch: Examples) -> Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=mixed):
            value = loss(batch)
        if not value.isfinite():
            raise IsoglossError(
                f"Training diverged in epoch {run.epoch + 1}. Give a learning rate lower than "
                f"{schedule.learning_rate}."
            )
        return value

    with stage(description) as advance:
        while not _finished(run, schedule):
            network.train()
            with seeded(seed, run.epoch):
                for batch in _shuffled_batches(examples, schedule.batch_size):
                    optimiser.zero_grad()
                    measure(batch).backward()  # type: ignore[no-untyped-call]
                    optimiser.step()
            run.epoch += 1
            if len(held_out) and run.epoch % schedule.check_every == 0:
                network.eval()
                with torch.no_grad():
                    batches = _batches(held_out, schedule.batch_size)
                    total = sum(measure(batch).item() * len(batch) for batch in batches)
                run.note(total / len(held_out), schedule.tolerance)
            if checkpoint and (
                time.monotonic() - saved_at >= CHECKPOINT_SECONDS or _finished(run, schedule)
            ):
                run.save(checkpoint)
                saved_at = time.monotonic()
            advance(1)
    if run.best_weights:
        network.load_state_dict(run.best_weights)
    network.eval()
    return run


def _finished(run: Run, schedule: Schedule) -> bool:
    waited = run.epoch - run.best_epoch if run.best_weights else 0
    return run.epoch >= schedule.epochs or (
        waited >= schedule.patience and run.epoch >= schedule.min_epochs
    )


def _shuffled_batches(examples: Examples, size: int | None) -> list[Examples]:
    return _batches(examples[torch.randperm(len(examples)).tolist()] if size else examples, size)


def _batches(examples: Examples, size: int | None) -> list[Examples]:
    """Cut evenly, so that no batch is too small for statistics such as a covariance."""
    return np.array_split(examples, -(-len(examples) // size)) if size else [examples]
