"""DeepGeoloc as one more signal of the fused locator."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any, Self, TypeVar

import numpy as np

from isogloss.model_folder import ModelFolder
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.deepgeoloc.keeping import prefixed
from isogloss.tasks.locate.deepgeoloc.locator import DeepGeolocLocator
from isogloss.tasks.locate.fused import FusedLocator
from isogloss.tasks.locate.fused.fold import Weighing
from isogloss.tasks.locate.locator import SIGNALS, Beliefs, Support
from isogloss.tasks.locate.paper.base import BLOCK_ROWS
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals import Signal, Training
from isogloss.tasks.locate.signals.clues import Clue, Leaning

T = TypeVar("T")

METHOD, SIGNAL = "fused-deepgeoloc", "deepgeoloc"
HALVES = 2  # must divide the fused locator's folds


@dataclass(frozen=True)
class _Scorer:
    ratios: Floats  # (rows, zones)
    zone_of_cell: Rows

    def clues(self, rows: Rows) -> list[Clue]:
        return [Leaning(SIGNAL, self.ratios[rows], self.zone_of_cell)]


class CrossFitted:
    """Each network is blind to one half of the labelled authors, and scores the folds of that
    half. Everyone else gets their mean. That costs one training, where each fold's own would cost
    seven."""

    def __init__(self, problem: Problem, halves: list[DeepGeolocLocator]) -> None:
        self._problem, rows = problem, np.arange(len(problem.evidence))
        blocks = np.array_split(rows, -(-len(rows) // BLOCK_ROWS))
        # A zone is the cells that have the same class in each network, or none.
        classes = [
            np.where(h.class_cells.sum(axis=0) > 0, h.class_cells.argmax(axis=0), -1)
            for h in halves
        ]
        zones, self._zone_of_cell = np.unique(classes, axis=1, return_inverse=True)
        self._ratios = [
            np.pad(np.vstack([half.log_ratios(block) for block in blocks]), ((0, 0), (0, 1)))[
                :, own
            ]
            for half, own in zip(halves, zones, strict=True)
        ]

    def learn(self, training: Training) -> _Scorer:
        hidden = np.flatnonzero((self._problem.weights > 0) & (training.weights == 0))
        if not len(hidden):
            return _Scorer(np.mean(self._ratios, axis=0), self._zone_of_cell)
        half = self._problem.author_ranks()[hidden[0]] % HALVES
        return _Scorer(self._ratios[half], self._zone_of_cell)


class FusedDeepGeolocLocator(FusedLocator):
    __signature__ = signature(DeepGeolocLocator)  # its settings are the network's
    PAPER = DeepGeolocLocator.PAPER

    def __init__(
        self,
        *,
        signals: Collection[str] = SIGNALS,
        seed: int = 0,
        shareable: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(signals=(*signals, SIGNAL), seed=seed, shareable=shareable)
        self.halves = [
            DeepGeolocLocator(signals=signals, seed=seed, shareable=shareable, **settings)
            for _ in range(HALVES)
        ]

    def _new_signals(self) -> dict[str, Signal]:
        if not self.trained:
            return super()._new_signals()
        problem, groundwork = self._problem, None
        for number, half in enumerate(self.halves):
            hidden = problem.held & (problem.author_ranks() % HALVES == number)
            groundwork = half.learn(problem, hidden, groundwork).groundwork
        return super()._new_signals() | {SIGNAL: CrossFitted(problem, self.halves)}

    def _restored(self) -> tuple[dict[str, Signal], Weighing]:
        signals, weighing = super()._restored()
        halves = [half.fit(self._problem) for half in self.halves]
        return signals | {SIGNAL: CrossFitted(self._problem, halves)}, weighing

    def apply(
        self, rows: Rows, summarise: Callable[[Beliefs], T], *, blind: bool = False
    ) -> list[T]:
        def as_text(beliefs: Beliefs) -> T:
            return summarise(replace(beliefs, explain=lambda at: _merged(beliefs.explain(at))))

        return super().apply(rows, as_text, blind=blind)

    def to_folder(self) -> ModelFolder:
        saved, halves = super().to_folder(), [half.to_folder() for half in self.halves]
        saved.settings["halves"] = [half.settings for half in halves]
        for number, half in enumerate(halves):
            saved.arrays.update(prefixed(f"half{number}", half.arrays))
        return replace(saved, method=METHOD)

    @classmethod
    def from_folder(cls, saved: ModelFolder, *, signals: Collection[str], seed: int) -> Self:
        locator = super().from_folder(saved, signals=signals, seed=seed)
        if len(saved.settings["halves"]) != HALVES:
            raise ValueError("a network is missing")
        locator.halves = [
            DeepGeolocLocator.from_folder(
                replace(saved, settings=settings, arrays=saved.part(f"half{number}")),
                signals=signals,
                seed=seed,
            )
            for number, settings in enumerate(saved.settings["halves"])
        ]
        return locator


def _merged(support: dict[str, Support]) -> dict[str, Support]:
    """The network reads the text, so that is what the evidence calls it."""
    if network := support.pop(SIGNAL, None):
        text = support["text"]
        support["text"] = replace(text, strength=np.maximum(text.strength, network.strength))
    return support
