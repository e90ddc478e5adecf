"""The one training loop: Adam, early stopping, and checkpoints to resume from."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from isogloss.errors import IsoglossError
from isogloss.nn.batches import Examples, cut, shuffled
from isogloss.nn.checkpoint import Run
from isogloss.nn.device import best_device, precision, seeded, set_random_state
from isogloss.progress import stage

__all__ = ["Examples", "Loss", "Schedule", "train"]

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
    warmup: float | None = (
        None  # the share of `epochs` in which the rate rises; None keeps it level
    )
    max_gradient: float | None = None  # a longer gradient is scaled down to this norm
    plain: bool = False  # stochastic gradient descent, in place of Adam

    def rate_at(self, epochs_done: float) -> float:
        """With a warmup, rise from zero and fall back to it in straight lines: the slanted
        triangle of Howard and Ruder (2018)."""
        if self.warmup is None:
            return self.learning_rate
        done = epochs_done / self.epochs
        height = done / self.warmup if done < self.warmup else (1 - done) / (1 - self.warmup)
        return self.learning_rate * height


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
    lengths: NDArray[Any] | None = None,
    rate_shares: Sequence[tuple[nn.Module, float]] = (),
) -> Run:
    """Leave the network on the best device, in evaluation mode, with the weights that did best on
    `held_out`; or with the last weights, if that is empty.

    A run that resumes from `checkpoint` ends exactly as if it had never stopped.

    With `lengths`, by example number, a batch holds examples of like length. `rate_shares` lists
    every part of the network with its own multiple of the learning rate.
    """
    network.to(best_device())
    shares = rate_shares or [(network, 1.0)]
    optimiser = (torch.optim.SGD if schedule.plain else torch.optim.AdamW)(
        [{"params": list(part.parameters())} for part, _ in shares],
        schedule.learning_rate,
        weight_decay=schedule.weight_decay,
        fused=True,
    )
    run, saved_at = Run(network, optimiser), time.monotonic()
    if checkpoint and checkpoint.exists():
        run.restore(checkpoint)

    def measure(batch: Examples) -> Tensor:
        with precision(schedule.mixed_precision):
            value = loss(batch)
        if not value.isfinite():
            raise IsoglossError(
                f"Training diverged in epoch {run.epoch + 1}. Give a learning rate lower than "
                f"{schedule.learning_rate}."
            )
        return value

    def step(batch: Examples, rate: float) -> None:
        for group, (_, share) in zip(optimiser.param_groups, shares, strict=True):
            group["lr"] = rate * share
        optimiser.zero_grad()
        measure(batch).backward()  # type: ignore[no-untyped-call]
        if schedule.max_gradient:
            nn.utils.clip_grad_norm_(network.parameters(), schedule.max_gradient)
        optimiser.step()

    def save_if_due() -> None:
        nonlocal saved_at
        due = time.monotonic() - saved_at >= CHECKPOINT_SECONDS
        if checkpoint and (due or _finished(run, schedule)):
            run.save(checkpoint)
            saved_at = time.monotonic()

    # A falling rate is meant to run to its end; a level one stops when it stops.
    with stage(description, schedule.epochs - run.epoch if schedule.warmup else None) as advance:
        while not _finished(run, schedule):
            network.train()
            with seeded(seed, run.epoch):
                batches = shuffled(examples, schedule.batch_size, lengths)
                if run.batch and run.random is not None:
                    set_random_state(run.random)
                for batch in batches[run.batch :]:
                    step(batch, schedule.rate_at(run.epoch + (run.batch + 0.5) / len(batches)))
                    run.batch += 1
                    save_if_due()
                    advance(1 / len(batches))
            run.epoch, run.batch = run.epoch + 1, 0
            if len(held_out) and run.epoch % schedule.check_every == 0:
                network.eval()
                with torch.no_grad():
                    batches = cut(held_out, schedule.batch_size, lengths)
                    total = sum(measure(batch).item() * len(batch) for batch in batches)
                run.note(total / len(held_out), schedule.tolerance)
            save_if_due()
    optimiser.zero_grad()
    if run.best_weights:
        run.take(run.best_weights)
    network.eval()
    return run


def _finished(run: Run, schedule: Schedule) -> bool:
    waited = run.epoch - run.best_epoch if run.best_weights else 0
    return run.epoch >= schedule.epochs or (
        waited >= schedule.patience and run.epoch >= schedule.min_epochs
    )
