"""Training the network on labelled texts."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from isogloss.nn.batches import Examples
from isogloss.nn.device import to_array, to_tensor
from isogloss.nn.training import Schedule, train
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.deepgeoloc.disambiguation import Disambiguation
from isogloss.tasks.locate.deepgeoloc.keeping import kept_file
from isogloss.tasks.locate.deepgeoloc.reading import Reading
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.wording import Numbers

_EPOCHS, _ENOUGH_STEPS = 3, 750  # further epochs of a large collection only memorise its authors
_BATCHES, _BATCH_SIZES = 40, (16, 256)  # in an epoch at least, while batches are within these sizes
_PATIENCE = 10
_TEMPERATURES = (1, 1.25, 1.6, 2, 2.5, 3.2)
_REHEARSED = 8  # posts for each sentence of the sense corpus
_SENSE_WEIGHT = 0.3


@dataclass(frozen=True)
class Lessons:
    examples: Examples  # texts
    held_out: Examples
    targets: Numbers  # (texts,)
    weights: Floats  # (texts,)

    @classmethod
    def of(cls, reading: Reading, classes: Numbers, taught: Numbers, held: Numbers) -> "Lessons":
        """`classes` is by row, and -1 where there is none. A prolific author counts for more than
        a quiet one, but not in proportion: their posts repeat each other."""
        wording = reading.wording
        examples, held_out = (wording.texts_of(r[classes[r] >= 0])[0] for r in (taught, held))
        labelled = np.bincount(wording.authors, classes[wording.rows] >= 0)
        weights = np.maximum(labelled[wording.authors], 1) ** -0.5
        weights /= weights[examples].mean()
        return cls(examples, held_out, classes[wording.rows], weights.astype(np.float32))


def schedule_for(recipe: Recipe, examples: int, posts: float) -> Schedule:
    """`posts` is how many the examples hold, since one may be an author's posts joined."""
    size = recipe.batch_size or np.clip(posts // _BATCHES, *_BATCH_SIZES)
    size = max(round(size * examples / posts), 1)
    batches, plain = -(-examples // size), recipe.optimiser == "sgd"
    usual = min(-(-_ENOUGH_STEPS // batches), _EPOCHS)
    epochs = recipe.epochs or max(-(-recipe.steps // batches), usual)
    return Schedule(
        recipe.learning_rate,
        epochs,
        size,
        patience=_PATIENCE if plain else epochs,
        mixed_precision=recipe.mixed_precision,
        warmup=None if plain else 0.1,
        max_gradient=5.0 if plain else None,
        plain=plain,
    )


def fit_network(
    reading: Reading,
    lessons: Lessons,
    senses: Disambiguation | None,
    recipe: Recipe,
    schedule: Schedule,
    seed: int,
) -> None:
    """Each step also rehearses some senses, or the first BiLSTM would forget them."""
    network = reading.network
    rehearsed = max((schedule.batch_size or 0) // _REHEARSED, 8)

    def loss(texts: Examples) -> Tensor:
        scores = network.layers.output(reading.run(texts)[0]).float()
        targets, weights = to_tensor(lessons.targets[texts]), to_tensor(lessons.weights[texts])
        # A network grows too sure long before it stops learning. Calibration mends that.
        losses = [
            (nn.functional.cross_entropy(scores / t, targets, reduction="none") * weights).mean()
            for t in ((1,) if network.training else _TEMPERATURES)
        ]
        if senses and network.training:
            return losses[0] + _SENSE_WEIGHT * senses.rehearsal(rehearsed)
        return torch.stack(losses).min()

    shares: list[tuple[nn.Module, float]] = [(network.layers, 1), (network.tuning, recipe.tuning)]
    shares += [(senses.senses, 1)] if senses else []
    settings = recipe.settings() | {"checkpoint": "", "export": ""}
    given = (to_array(reading.inputs.vectors), reading.wording.words, reading.wording.offsets)
    train(
        nn.ModuleList([network, *([senses.senses] if senses else [])]),
        loss,
        lessons.examples,
        lessons.held_out,
        schedule,
        seed=seed,
        checkpoint=kept_file(
            recipe.checkpoint, "network", settings, seed, *given, *vars(lessons).values()
        ),
        description="Training deepgeoloc",
        lengths=reading.lengths,
        rate_shares=shares,
    )
