"""The default locator: signals give evidence, and a ranker trained out of fold weighs it."""

from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from math import ceil
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from isogloss.model_folder import ModelFolder
from isogloss.parallel import map_batches, together
from isogloss.privacy import MIN_AUTHORS
from isogloss.progress import track
from isogloss.stats.sparse import scale_rows, without_small
from isogloss.tasks.locate.fused.fold import Fold, Weighing
from isogloss.tasks.locate.fused.folds import UNLABELLED, Folds
from isogloss.tasks.locate.fused.ranker import Ranker
from isogloss.tasks.locate.fused.weighing import learn_weighing
from isogloss.tasks.locate.locator import SIGNALS, Beliefs
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals import Fixed, Signal
from isogloss.tasks.locate.signals.dialect import DialectCountries
from isogloss.tasks.locate.signals.graph import MentionGraph
from isogloss.tasks.locate.signals.habits import Habits, HabitScorer
from isogloss.tasks.locate.signals.places import PlaceMentions
from isogloss.tasks.locate.signals.text import Text
from isogloss.tasks.locate.signals.text_scorer import TextScorer
from isogloss.tasks.locate.signals.zones import Zones
from isogloss.text.ngrams import Ngrams

T = TypeVar("T")

# One post has so few words that all its pairs and spellings help. An author's many posts gain
# little from them, at three times the cost.
NGRAMS = {
    "author": Ngrams(bits=23, names_only=True, shortest=5, longest=5, hashtags_only=True),
    "post": Ngrams(bits=23, shortest=5, longest=5),
}
MIN_LABELS = 15  # authors; with fewer, nothing is trained
RANKER_ROWS = 12_000
_BLOCK_ROWS = 1000


class FusedLocator:
    def __init__(
        self, *, signals: Collection[str] = SIGNALS, seed: int = 0, shareable: bool = False
    ) -> None:
        self.signals, self.seed, self.shareable = signals, seed, shareable
        self._saved: ModelFolder | None = None
        self._ngrams: Ngrams | None = None
        self._weighing = Weighing()

    def ngrams(self, unit: str) -> Ngrams:
        return self._ngrams or NGRAMS[unit]

    def fit(self, problem: Problem) -> Self:
        self._problem, has_labels = problem, problem.labelled_authors >= MIN_LABELS
        self.trained = has_labels or self._saved is not None
        # A saved model may have learned from these very authors, so it cannot be checked on them.
        self.checked = problem.sample(RANKER_ROWS if has_labels and not self._saved else 0)
        folds = Folds(problem, trained=self.trained)
        self._fold_of_row, self._dealt = folds.of_row, folds.count
        self._folds = self._learn(folds)
        if len(self.checked):
            held = self._blocks(self.checked)
            overall, by_fold = learn_weighing(problem, self._folds, held, self.seed)
            by_fold[UNLABELLED] = overall
            self._folds = {n: replace(fold, weighing=by_fold[n]) for n, fold in self._folds.items()}
        return self

    def _learn(self, folds: Folds) -> dict[int, Fold]:
        signals, weighing = self._restored() if self._saved else (self._new_signals(), Weighing())

        def learn(number: int) -> tuple[int, Fold]:
            training = folds.training(number)
            scorers = {name: signal.learn(training) for name, signal in signals.items()}
            return number, Fold(training.background, scorers, weighing)

        # The last fold has the most to learn from, so it starts first.
        learned = map_batches(learn, reversed(folds.numbers))
        return dict(sorted(track(learned, "Learning from labels", len(folds.numbers))))

    def _new_signals(self) -> dict[str, Signal]:
        problem, cells = self._problem, self._problem.cells
        least = MIN_AUTHORS if self.shareable else 1
        labelled = np.flatnonzero(cells.table["labels"].to_numpy() > 0)
        has_graph = problem.graph or problem.evidence.mentions.nnz

        def text() -> dict[str, Signal]:
            if not (self.trained and "text" in self.signals):
                return {}
            zones = Zones.among(cells, problem.stored_cells if self.shareable else labelled)
            return {"text": Text(problem, zones, least)}

        live = self.signals if has_graph else {"places"} & {*self.signals}
        signals, words = together(lambda: self._live_signals(live), text)
        signals |= words
        if "dialect" in self.signals:
            learned = Habits(problem, least) if self.trained else None
            signals["dialect"] = learned or Fixed(DialectCountries(problem))
        return signals  # type: ignore[no-any-return]

    def _live_signals(self, names: Collection[str]) -> dict[str, Signal]:
        """The signals that are never saved, but built from each input."""
        signals: dict[str, Signal] = {}
        places = PlaceMentions(self._problem)
        if "places" in names:
            signals["places"] = Fixed(places)
        if "graph" in names:
            seeds = places if "places" in self.signals else None
            signals["graph"] = self._problem.graph or MentionGraph(self._problem, seeds)
        return signals

    def _blocks(self, rows: Rows, *, blind: bool = False) -> list[tuple[int, Rows]]:
        folds = self._fold_of_row[rows]
        if blind and len(self.checked):
            folds = np.where(folds == UNLABELLED, np.arange(len(rows)) % self._dealt, folds)
        by_fold = {number: rows[folds == number] for number in self._folds}
        return [
            (number, block)
            for number, own in by_fold.items()
            if len(own)
            for block in np.array_split(own, ceil(len(own) / _BLOCK_ROWS))
        ]

    def apply(
        self, rows: Rows, summarise: Callable[[Beliefs], T], *, blind: bool = False
    ) -> list[T]:
        """A labelled row is scored by signals and a ranker that never saw its author's labels."""
        problem = self._problem

        def believe(block: tuple[int, Rows]) -> T:
            number, rows = block
            allowed = problem.has_second_opinion(rows) if blind else np.ones(len(rows), np.bool_)
            named = without_small(
                scale_rows(problem.named[rows], allowed & ("profile" in self.signals)), 1e-9
            )
            return summarise(self._folds[number].believe(rows, named, self.signals))

        blocks = self._blocks(rows, blind=blind)
        return list(track(map_batches(believe, blocks), "Locating", len(blocks)))

    def to_folder(self) -> ModelFolder:
        fold, cells = self._folds[UNLABELLED], self._problem.stored_cells
        parts: dict[str, dict[str, NDArray[Any]]] = {
            name: scorer.stored(cells)
            for name, scorer in fold.scorers.items()
            if isinstance(scorer, TextScorer | HabitScorer)
        }
        weighing = asdict(fold.weighing)
        parts |= {"ranker": weighing["ranker"], "profile": {"reliability": weighing["reliability"]}}
        arrays = {f"{part}.{name}": array for part in parts for name, array in parts[part].items()}
        settings = {
            "signals": list(fold.scorers),
            "first_guess": weighing["guess"],
            "ngrams": asdict(self.ngrams(self._problem.evidence.unit)),
        }
        return ModelFolder("locate", "fused", settings, arrays)

    @classmethod
    def from_folder(cls, saved: ModelFolder, *, signals: Collection[str], seed: int) -> Self:
        locator = cls(signals=signals, seed=seed)
        locator._saved, locator._ngrams = saved, Ngrams(**saved.settings["ngrams"])
        ranker, reliability = Ranker(**saved.part("ranker")), saved.arrays["profile.reliability"]
        locator._weighing = Weighing(saved.settings["first_guess"], ranker, reliability)
        return locator

    def _restored(self) -> tuple[dict[str, Signal], Weighing]:
        assert self._saved
        saved, names = self._saved, self._saved.settings["signals"]
        signals = self._live_signals(names)
        for name, kind in (("text", TextScorer), ("dialect", HabitScorer)):
            if name in names:
                signals[name] = Fixed(kind.restored(saved.part(name), self._problem))
        return signals, self._weighing
