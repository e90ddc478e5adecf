"""What the neural methods share: fitting to labels, scoring and saving."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from isogloss.classify.classifier import Arrays, Floats, Training
from isogloss.nn.batches import Examples, cut
from isogloss.nn.device import best_device, to_array, to_tensor
from isogloss.nn.training import Schedule, train

Logits = Callable[[Examples], Tensor]  # shape (examples, classes)

_MIN_STEPS = 200  # with few posts an epoch is too short to show that learning has stopped


def labelled_texts(training: Training) -> pl.Series:
    """The texts that `fit_labels` numbers: train, then dev."""
    return pl.concat([training.train.texts, training.dev.texts])


def checkpoint_file(training: Training, network: nn.Module, *recipe: Any) -> Path | None:
    """Name the file after the starting weights and all else that shapes the run, so that no other
    run resumes from it."""
    if training.checkpoint is None:
        return None
    digest = hashlib.sha256()
    for part in (*weights_of(network).values(), *recipe):
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return training.checkpoint / f"{digest.hexdigest()[:16]}.safetensors"


def fit_labels(
    network: nn.Module,
    logits: Logits,
    lengths: NDArray[Any],
    training: Training,
    schedule: Schedule,
    *,
    seed: int,
    recipe: Any,
    rate_shares: Sequence[tuple[nn.Module, float]] = (),
) -> None:
    """Lower the cross-entropy on train, and keep the epoch at which it was lowest on dev."""
    labels = np.concatenate([training.train.labels, training.dev.labels])

    def loss(rows: Examples) -> Tensor:
        return nn.functional.cross_entropy(logits(rows).float(), to_tensor(labels[rows]))

    texts = labelled_texts(training).to_list()
    examples, held_out = np.split(np.arange(len(labels)), [len(training.train)])
    steps_an_epoch = len(cut(examples, schedule.batch_size))
    schedule = replace(schedule, min_epochs=_MIN_STEPS // steps_an_epoch)
    train(
        network,
        loss,
        examples,
        held_out if schedule.epochs > 1 else held_out[:0],  # one epoch leaves nothing to choose
        schedule,
        seed=seed,
        checkpoint=checkpoint_file(
            training, network, recipe, schedule, texts, labels, len(examples)
        ),
        lengths=lengths,
        rate_shares=rate_shares,
    )


@torch.no_grad()
def score_rows(logits: Logits, lengths: NDArray[Any], classes: int, batch_size: int) -> Floats:
    scores = np.empty((len(lengths), classes), np.float32)
    for rows in cut(np.arange(len(scores)), batch_size, lengths) if len(scores) else ():
        scores[rows] = to_array(logits(rows).float())
    return scores


def weights_of(network: nn.Module) -> Arrays:
    return {f"network.{name}": to_array(weight) for name, weight in network.state_dict().items()}


def load_weights(network: nn.Module, arrays: Arrays) -> None:
    network.load_state_dict(
        {name: torch.tensor(arrays[f"network.{name}"]) for name in network.state_dict()}
    )
    network.to(best_device()).eval()
