"""Learn how far to trust each signal, from clues that never saw the labels they are judged on."""

from dataclasses import replace
from itertools import chain

import numpy as np

from isogloss.parallel import map_batches
from isogloss.progress import track
from isogloss.tasks.locate.fused.first_guess import learn_weights
from isogloss.tasks.locate.fused.fold import Fold, Weighing
from isogloss.tasks.locate.fused.ranker import Ranker, best_temperature, train_ranker
from isogloss.tasks.locate.fused.shortlist import Shortlist
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals.profile import ProfileFit, learn_reliability

RANKERS = 2
_GUESS_ROWS = 200  # from each fold


def learn_weighing(
    problem: Problem, folds: dict[int, Fold], held: dict[int, Rows], seed: int
) -> tuple[Weighing, dict[int, Weighing]]:
    """Return the weighing for new rows, and for each fold one whose ranker never saw that fold.

    `held` gives some labelled rows of each fold. Each ranker trains on the other folds' rows, the
    temperature is set on the rows that it did not see, and new rows get the rankers' mean.
    """
    few = [(folds[number], rows[:_GUESS_ROWS]) for number, rows in held.items()]
    guess = learn_weights(
        [
            (list(chain(*f.clues(rows).values())), f.background, problem.homes[rows])
            for f, rows in few
        ]
    )

    def shortlist(number: int) -> Shortlist:
        fold = replace(folds[number], weighing=Weighing(guess))
        return fold.shortlist(fold.clues(held[number]), len(held[number]))

    lists = dict(zip(held, map_batches(shortlist, held), strict=True))
    features = np.concatenate([each.features for each in lists.values()])
    targets = np.concatenate(
        [lists[n].targets(problem.homes[held[n]], problem.cells) for n in held]
    )
    group = np.concatenate([np.full(len(rows), number % RANKERS) for number, rows in held.items()])

    def train(number: int) -> Ranker:
        return train_ranker(features[group != number], targets[group != number], seed + number)

    rankers = list(track(map_batches(train, range(RANKERS)), "Weighing the signals", RANKERS))
    scores = np.concatenate([rankers[n % RANKERS].scores(lists[n].features) for n in held])
    overlaps = np.concatenate([each.overlaps(problem.cells) for each in lists.values()])
    temperature = best_temperature(scores, targets[:, 1], overlaps)
    rankers = [ranker.cooled(temperature) for ranker in rankers]

    def fit_profiles(number: int) -> ProfileFit:
        fold, paired = folds[number], problem.has_second_opinion(held[number])
        before, rows = (
            fold.ranked(lists[number], rankers[number % RANKERS])[paired],
            held[number][paired],
        )
        return ProfileFit.of(problem.named[rows], before, problem.homes[rows], fold.background)

    reliability = learn_reliability(list(map_batches(fit_profiles, held)))
    by_fold = {number: Weighing(guess, rankers[number % RANKERS], reliability) for number in folds}
    return Weighing(guess, Ranker.average(rankers), reliability), by_fold
