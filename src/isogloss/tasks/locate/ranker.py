"""The learned step: one small network, shared by all candidates, that weighs the evidence."""

from dataclasses import dataclass, replace

import numpy as np

from isogloss.stats.softmax import softmax
from isogloss.tasks.locate.cells import Floats

_HIDDEN = 32
_BATCH = 128
_EPOCHS = 10
_STEPS = (150, 700)  # the least and the most
_RATE = 0.01


@dataclass(frozen=True)
class Ranker:
    """score = x . linear + relu(x hidden + bias) . output, for a candidate's features x."""

    linear: Floats
    hidden: Floats
    bias: Floats
    output: Floats

    @classmethod
    def untrained(cls, weights: Floats) -> "Ranker":
        empty = np.zeros(0, np.float32)
        return cls(weights, np.zeros((len(weights), 0), np.float32), empty, empty)

    @classmethod
    def average(cls, rankers: list["Ranker"]) -> "Ranker":
        return cls(
            np.mean([ranker.linear for ranker in rankers], axis=0),
            np.hstack([ranker.hidden for ranker in rankers]),
            np.hstack([ranker.bias for ranker in rankers]),
            np.hstack([ranker.output for ranker in rankers]) / len(rankers),
        )

    def cooled(self, temperature: float) -> "Ranker":
        return replace(self, linear=self.linear / temperature, output=self.output / temperature)

    def scores(self, features: Floats) -> Floats:
        """Map (rows, candidates, features) to (rows, candidates)."""
        flat = features.reshape(-1, features.shape[-1])
        active = flat @ self.hidden
        active += self.bias
        scores = flat @ self.linear + np.maximum(active, 0, out=active) @ self.output
        return np.asarray(scores.reshape(features.shape[:2]))


def train_ranker(features: Floats, targets: Floats, start: Floats, seed: int) -> Ranker:
    """Maximise the probability of the right candidates with Adam, from the built-in weights.

    The pull back to those weights is as strong as a fixed number of rows, so it fades with data.
    """
    random = np.random.default_rng(seed)
    rows, _, width = features.shape
    some = features[:2000].reshape(-1, width)
    mean, spread = some.mean(axis=0), some.std(axis=0) + 0.3
    parameters = [
        np.zeros(width, np.float32),
        random.standard_normal((width, _HIDDEN), np.float32) / np.float32(np.sqrt(width)),
        np.zeros(_HIDDEN, np.float32),
        np.zeros(_HIDDEN, np.float32),
    ]
    linear, hidden, bias, output = parameters
    moments = [[np.zeros_like(p), np.zeros_like(p)] for p in parameters]
    pulls = [pull / rows for pull in (10, 6, 0, 6)]
    steps = int(np.clip(_EPOCHS * rows / _BATCH, *_STEPS))
    for step in range(1, steps + 1):
        batch = random.integers(rows, size=min(_BATCH, rows))
        raw = features[batch].reshape(-1, width)
        x = (raw - mean) / spread
        active = np.maximum(x @ hidden + bias, 0)
        chances = softmax((raw @ start + x @ linear + active @ output).reshape(len(batch), -1))
        right = chances * targets[batch] + 1e-20 * targets[batch]
        error = (chances - right / (right.sum(axis=1, keepdims=True) + 1e-30)).ravel() / len(batch)
        back = (active > 0) * error[:, None]
        slopes = [error @ x, (x.T @ back) * output, back.sum(axis=0) * output, error @ active]
        rate = _RATE * (1 - step / steps) * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        for parameter, slope, pull, (first, second) in zip(
            parameters, slopes, pulls, moments, strict=True
        ):
            slope += pull * parameter
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            parameter -= np.float32(rate) * first / (np.sqrt(second) + 1e-8)
    # Fold the standardising into the weights, so that scoring is two matrix products.
    return Ranker(
        start + linear / spread, hidden / spread[:, None], bias - (mean / spread) @ hidden, output
    )


def best_temperature(scores: Floats, targets: Floats) -> float:
    """The temperature that makes held-out scores likeliest."""
    options = np.geomspace(0.7, 2.5, 20, dtype=np.float32)
    fits = [np.log((softmax(scores / t) * targets).sum(axis=1) + 1e-6).sum() for t in options]
    return float(options[np.argmax(fits)])
