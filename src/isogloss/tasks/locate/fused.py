"""The default locator: signals give evidence, and a ranker trained out of fold weighs it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from isogloss.parallel import map_batches
from isogloss.progress import track
from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import scale_rows
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.clues import Background, Clue
from isogloss.tasks.locate.locator import SIGNALS, Beliefs
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.ranker import Ranker, best_temperature, train_ranker
from isogloss.tasks.locate.shortlist import Shortlist
from isogloss.tasks.locate.signals import Scorer, Signal, Training
from isogloss.tasks.locate.signals.graph import MentionGraph
from isogloss.tasks.locate.signals.locale import Locale
from isogloss.tasks.locate.signals.places import PlaceMentions
from isogloss.tasks.locate.signals.profile import (
    BUILT_IN,
    ProfileFit,
    ProfileWeigher,
    learn_reliability,
)
from isogloss.tasks.locate.signals.text import P, Text
from isogloss.tasks.locate.signals.zones import Zones
from isogloss.text.ngrams import Ngrams

T = TypeVar("T")

MIN_LABELS = 30  # authors; with fewer, nothing is trained
FOLDS = int(P("FOLDS", 6))
RANKERS = int(P("RK", 3))
RANKER_ROWS = 12_000
BLOCK_ROWS = 1000


@dataclass(frozen=True)
class Fold:
    """The signals as learned without one fold's labels, and the ranker to use with them."""

    background: Background
    scorers: dict[str, Scorer]
    ranker: Ranker | None = None

    def clues(self, rows: Rows) -> dict[str, list[Clue]]:
        return {name: scorer(rows) for name, scorer in self.scorers.items()}

    def shortlist(self, clues: dict[str, list[Clue]], rows: Rows) -> Shortlist:
        flat = [clue for found in clues.values() for clue in found]
        return Shortlist.of(flat, self.background, len(rows))

    def chances(self, shortlist: Shortlist) -> Floats:
        ranker = self.ranker or Ranker.untrained(shortlist.weights)
        return shortlist.spread(softmax(ranker.scores(shortlist.features)))


class FusedLocator:
    ngrams = Ngrams(bits=23, shortest=5, longest=5, hashtags_only=True)

    def __init__(
        self, *, signals: Collection[str] = SIGNALS, seed: int = 0, shareable: bool = False
    ) -> None:
        self.signals = signals
        self.seed = seed

    def fit(self, problem: Problem) -> Self:
        self.problem, self.reliability = problem, BUILT_IN
        self.trained = problem.labelled_authors >= MIN_LABELS
        self.checked = problem.sample(RANKER_ROWS if self.trained else 0)
        if not len(problem.cells):
            return self
        self.fold_of_row = np.full(len(problem.evidence), FOLDS)
        if self.trained:
            self.fold_of_row[problem.held] = problem.draws[problem.held] * 1e6 % FOLDS
        self.learners = self._learners()
        numbers = range(FOLDS + 1) if self.trained else [FOLDS]
        learned = track(map_batches(self._learn, numbers), "Learning from labels", len(numbers))
        self.folds = dict(zip(numbers, learned, strict=True))
        if self.trained:
            self._train_rankers()
        return self

    def _learners(self) -> dict[str, Signal]:
        problem, evidence = self.problem, self.problem.evidence
        makers: dict[str, Callable[[], Signal]] = {
            "places": lambda: PlaceMentions(evidence, problem.cells)
        }
        if self.trained:
            makers["text"] = lambda: Text(
                evidence.words, evidence.owners, problem.labelled, Zones.over(problem.cells)
            )
            if len(evidence.locales.columns):
                makers["dialect"] = lambda: Locale(evidence.locales)
        if evidence.mentions.nnz and problem.cells.table["labels"].sum():
            makers["graph"] = lambda: MentionGraph(evidence)
        return {name: make() for name, make in makers.items() if name in self.signals}

    def _learn(self, fold: int) -> Fold:
        problem = self.problem
        visible = (self.fold_of_row != fold) | (fold == FOLDS)
        homes, weights = scale_rows(problem.homes, visible), problem.weights * visible
        homes.eliminate_zeros()
        prior = problem.cells.prior_from(weights @ homes + problem.absent_homes.sum(axis=0))
        training = Training(Background(problem.cells, prior), homes, weights, problem.handle_homes)
        scorers = {name: learner.learn(training) for name, learner in self.learners.items()}
        return Fold(training.background, scorers)

    def _train_rankers(self) -> None:
        """Train each ranker on some folds and calibrate it on the rest; new rows get their mean."""
        problem = self.problem
        blocks = list(self._blocks(self.checked, size=RANKER_ROWS))
        lists = list(
            map_batches(
                lambda b: self.folds[b[0]].shortlist(self.folds[b[0]].clues(b[1]), b[1]), blocks
            )
        )
        features = np.concatenate([shortlist.features for shortlist in lists])
        targets = np.concatenate(
            [s.targets(problem.homes[rows]) for s, (_, rows) in zip(lists, blocks, strict=True)]
        )
        group = np.concatenate([np.full(len(rows), fold % RANKERS) for fold, rows in blocks])
        scores, rankers = np.empty_like(targets), []
        for number in track(range(RANKERS), "Weighing the signals", RANKERS):
            held = group == number
            rankers.append(
                train_ranker(features[~held], targets[~held], lists[0].weights, self.seed + number)
            )
            scores[held] = rankers[-1].scores(features[held])
        temperature = best_temperature(scores, targets)
        for number, fold in self.folds.items():
            ranker = Ranker.average(rankers) if number == FOLDS else rankers[number % RANKERS]
            self.folds[number] = replace(fold, ranker=ranker.cooled(temperature))

        fits = []
        for shortlist, (number, rows) in zip(lists, blocks, strict=True):
            fold, paired = self.folds[number], problem.has_second_opinion(rows)
            before, rows = fold.chances(shortlist)[paired], rows[paired]
            fits.append(
                ProfileFit.of(problem.named[rows], before, problem.homes[rows], fold.background)
            )
        self.reliability = learn_reliability(fits)

    def _blocks(self, rows: Rows, size: int = BLOCK_ROWS) -> Iterator[tuple[int, Rows]]:
        for fold in self.folds:
            own = rows[self.fold_of_row[rows] == fold]
            for start in range(0, len(own), size):
                yield fold, own[start : start + size]

    def apply(
        self, rows: Rows, summarise: Callable[[Beliefs], T], *, blind: bool = False
    ) -> list[T]:
        """Summarise beliefs about the rows, a block at a time and not in order.

        A labelled row is scored by signals that never saw its label. If `blind`, the geotag or
        profile that supplied the label is hidden too.
        """
        problem = self.problem
        weighers = {
            n: ProfileWeigher(self.reliability, f.background) for n, f in self.folds.items()
        }

        def believe(block: tuple[int, Rows]) -> T:
            (number, rows), fold = block, self.folds[block[0]]
            clues = fold.clues(rows)
            chances = fold.chances(fold.shortlist(clues, rows))
            informed = np.zeros(len(rows), np.bool_)
            for clue in (clue for found in clues.values() for clue in found):
                informed |= clue.informs
            if "profile" in self.signals:
                named = problem.named[rows]
                shown = np.flatnonzero(
                    problem.has_second_opinion(rows) if blind else np.diff(named.indptr)
                )
                chances[shown] = weighers[number].update(chances[shown], named[shown])
                informed[shown] = True
            return summarise(Beliefs(rows, chances, informed))

        blocks = list(self._blocks(rows))
        return list(track(map_batches(believe, blocks), "Locating", len(blocks)))
