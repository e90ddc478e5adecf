"""The learned step: one small network, shared by all candidates, that weighs the evidence."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from isogloss.compiled import uncounted_sums
from isogloss.stats.extremes import larger
from isogloss.stats.softmax import softmax
from isogloss.tasks.locate.cells import Floats

_HIDDEN = 32
_PIECE = 2000  # candidates scored at once, within the processor's cache
_BATCH = 128
_EPOCHS = 12
_STEPS = (100, 800)  # the least and the most
_RATE = 0.01
_PULLS = (10, 6, 0, 6)  # on each parameter towards zero, in rows' worth


@dataclass(frozen=True)
class Ranker:
    """score = x . linear + relu(x hidden + bias) . output, for a candidate's features x."""

    linear: Floats
    hidden: Floats
    bias: Floats
    output: Floats

    @classmethod
    def average(cls, rankers: list["Ranker"]) -> "Ranker":
        return cls(
            np.mean([ranker.linear for ranker in rankers], axis=0),
            np.hstack([ranker.hidden for ranker in rankers]),
            np.hstack([ranker.bias for ranker in rankers]),
            np.hstack([ranker.output / len(rankers) for ranker in rankers]),
        )

    def cooled(self, temperature: float) -> "Ranker":
        return replace(self, linear=self.linear / temperature, output=self.output / temperature)

    def scores(self, features: Floats) -> Floats:
        """Map (rows, candidates, features) to (rows, candidates)."""
        flat = features.reshape(-1, features.shape[-1]).T
        scores = np.empty(flat.shape[1], np.float32)
        weights = np.column_stack([self.hidden, self.linear]).T
        for first in range(0, len(scores), _PIECE):
            piece = slice(first, first + _PIECE)
            _read_out(weights @ flat[:, piece], self.bias.copy(), self.output.copy(), scores[piece])
        return scores.reshape(features.shape[:2])


@uncounted_sums
def _read_out(sums: Any, bias: Any, output: Any, scores: Any) -> None:
    """`sums` has a row for each hidden unit, and then the linear part."""
    for at in range(len(scores)):
        scores[at] = sums[len(bias), at]
    for unit in range(len(bias)):
        own, shift, weight = sums[unit], bias[unit], output[unit]
        for at in range(len(scores)):
            scores[at] += weight * larger(own[at] + shift, np.float32(0))


def train_ranker(blocks: list[Floats], targets: Floats, seed: int) -> Ranker:
    """Learn a correction to the first guess with Adam, for the right cell and region alike.

    `blocks` hold the rows' features. The pull towards no correction is worth a fixed number of
    rows, so it fades with data.
    """
    random = np.random.default_rng(seed)
    rows, (candidates, width) = len(targets), blocks[0].shape[1:]
    features = np.concatenate(blocks, out=np.empty((rows, candidates, width), np.float32))
    some = features[random.integers(rows, size=1000)].reshape(-1, width)
    mean, spread = some.mean(axis=0), some.std(axis=0) + 0.3
    guess = features[:, :, 0].copy()
    features -= mean
    features /= spread
    hidden = random.standard_normal((width, _HIDDEN), np.float32) / np.float32(np.sqrt(width))
    linear, bias, output = (np.zeros(size, np.float32) for size in (width, _HIDDEN, _HIDDEN))
    parameters = [linear, hidden, bias, output]
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    steps = int(np.clip(_EPOCHS * rows / _BATCH, *_STEPS))
    for step in range(1, steps + 1):
        batch = random.integers(rows, size=min(_BATCH, rows))
        x = features[batch].reshape(-1, width)
        active = np.maximum(x @ hidden + bias, 0)
        chances = softmax(guess[batch] + (x @ linear + active @ output).reshape(-1, candidates))
        wanted = (chances[:, None] + 1e-20) * targets[batch]
        wanted /= wanted.sum(axis=-1, keepdims=True) + 1e-30
        error = (chances - wanted.mean(axis=1)).ravel() / len(batch)
        back = (active > 0) * error[:, None]
        slopes = [error @ x, (x.T @ back) * output, back.sum(axis=0) * output, error @ active]
        rate = _RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for parameter, slope, pull, (first, second) in zip(
            parameters, slopes, _PULLS, moments, strict=True
        ):
            slope += pull / rows * parameter
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            parameter -= rate * first / (np.sqrt(second) + 1e-8)
            # An unused weight decays for ever, and subnormal numbers are very slow.
            parameter[np.abs(parameter) < 1e-8] = 0
    # Fold in the standardising and the first guess, so that scoring is two matrix products.
    linear /= spread
    linear[0] += 1
    return Ranker(linear, hidden / spread[:, None], bias - (mean / spread) @ hidden, output)
