"""Learn how far to trust each signal, from clues that never saw the labels they are judged on."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from isogloss.parallel import give_back, map_batches
from isogloss.progress import track
from isogloss.stats.temperature import brier_temperature
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.fused.fold import Fold, Weighing
from isogloss.tasks.locate.fused.guess_weights import Examples, learn_weights
from isogloss.tasks.locate.fused.ranker import Ranker, train_ranker
from isogloss.tasks.locate.fused.shortlist import Shortlist
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals.profile import ProfileFit, learn_reliability

RANKERS = 2
_GUESS_ROWS, _FEW = 1200, 100
_TEMPERATURES = (0.6, 2.5)


@dataclass(frozen=True)
class _Block:
    fold: int
    rows: Rows
    shortlist: Shortlist
    targets: Floats


def learn_weighing(
    problem: Problem, folds: dict[int, Fold], held: list[tuple[int, Rows]], seed: int
) -> tuple[Weighing, dict[int, Weighing]]:
    """Return the weighing for new rows, and for each fold one whose ranker never saw that fold.

    `held` gives blocks of labelled rows, with their folds. Each ranker trains on half of the
    folds, the temperature is set on the rows that it did not see, and new rows get their mean.
    """

    def examples(block: tuple[int, Rows]) -> Examples:
        fold, rows = folds[block[0]], block[1]
        clues = list(chain(*fold.clues(rows).values()))
        return Examples.of(clues, fold.background, problem.homes[rows])

    # Each fold's first rows have its surest labels. They are taken a few at a time, for the cache.
    firsts = dict(reversed(held))
    starts = range(0, _GUESS_ROWS // len(firsts), _FEW)
    few = [(n, firsts[n][at : at + _FEW]) for n in sorted(firsts) for at in starts]
    guess = learn_weights(list(map_batches(examples, (each for each in few if len(each[1])))))

    def describe(block: tuple[int, Rows]) -> _Block:
        number, rows = block
        fold, homes = replace(folds[number], weighing=Weighing(guess)), problem.homes[rows]
        shortlist = fold.shortlist(fold.clues(rows), len(rows))
        return _Block(number, rows, shortlist, shortlist.targets(homes, problem.cells))

    give_back()
    blocks = list(map_batches(describe, held))
    give_back()

    def train(number: int) -> Ranker:
        others = [block for block in blocks if block.fold % RANKERS != number]
        features, targets = [b.shortlist.features for b in others], [b.targets for b in others]
        return train_ranker(features, np.concatenate(targets), seed + number)

    rankers = list(track(map_batches(train, range(RANKERS)), "Weighing the signals", RANKERS))

    def judge(block: _Block) -> tuple[Floats, Floats, Floats]:
        scores = rankers[block.fold % RANKERS].scores(block.shortlist.features)
        return scores, *block.shortlist.regions(problem.homes[block.rows], problem.cells)

    scores, answers, truth = map(np.concatenate, zip(*map_batches(judge, blocks), strict=True))
    temperature = brier_temperature(scores, answers, truth, _TEMPERATURES)
    rankers = [ranker.cooled(temperature) for ranker in rankers]

    def fit_profiles(block: _Block) -> ProfileFit:
        fold, paired = folds[block.fold], problem.has_second_opinion(block.rows)
        before = fold.ranked(block.shortlist, rankers[block.fold % RANKERS])[paired]
        rows = block.rows[paired]
        return ProfileFit.of(problem.named[rows], before, problem.homes[rows], fold.background)

    reliability = learn_reliability(list(map_batches(fit_profiles, blocks)))
    by_fold = {number: Weighing(guess, rankers[number % RANKERS], reliability) for number in folds}
    return Weighing(guess, Ranker.average(rankers), reliability), by_fold
