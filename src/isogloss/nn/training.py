"""Training a network, here or on executors, with checkpoints to resume from."""

import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from torch import nn

from isogloss.nn.batches import Examples
from isogloss.nn.checkpoint import Run
from isogloss.nn.executors import EXECUTORS
from isogloss.nn.team import Team
from isogloss.nn.trainer import Loss, Schedule, Trainer
from isogloss.progress import stage

__all__ = ["Examples", "Loss", "Schedule", "train"]

CHECKPOINT_SECONDS = 60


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
    divisible: bool = True,
) -> Run:
    """Leave the network on the best device, in evaluation mode, with the weights that did best on
    `held_out`; or with the last weights, if that is empty.

    A run that resumes from `checkpoint` ends exactly as if it had never stopped.

    With `lengths`, by example number, a batch holds examples of like length. `rate_shares` lists
    every part of the network with its own multiple of the learning rate.

    Inside `training_on`, executors share each batch, unless the loss is not `divisible`: not a
    mean of each example's own.
    """
    shares = rate_shares or [(network, 1.0)]
    trainer = Trainer(network, loss, examples, held_out, schedule, seed, lengths, shares)
    run, saved_at = trainer.start(), time.monotonic()
    if checkpoint and checkpoint.exists():
        run.restore(checkpoint)
    executors = EXECUTORS.get() if divisible and schedule.batch_size else None
    with (
        # A falling rate is meant to run to its end; a level one stops when it stops.
        stage(description, schedule.epochs - run.epoch if schedule.warmup else None) as advance,
        closing(
            executors.steps(trainer, run) if executors else trainer.steps(run, Team())
        ) as steps,
    ):
        for epochs in steps:
            is_due = time.monotonic() - saved_at >= CHECKPOINT_SECONDS
            if checkpoint and (is_due or trainer.is_finished(run)):
                run.save(checkpoint)
                saved_at = time.monotonic()
            advance(epochs)
    run.optimiser.zero_grad()
    if run.best_weights:
        run.take(run.best_weights)
    network.eval()
    return run
