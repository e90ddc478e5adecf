"""The labelled authors dealt into folds, and the labels that each fold may learn from."""

import numpy as np

from isogloss.stats.sparse import from_entries, scale_rows, without_small
from isogloss.tasks.locate.problem import Problem
from isogloss.tasks.locate.signals import Training
from isogloss.tasks.locate.signals.background import Background

FOLDS = 6  # at most
# Each fold learns from all the others, so folds cost much where labels are many, and matter little.
_FEWER_FOLDS = ((50_000, 2), (10_000, 4), (0, FOLDS))  # from so many labelled authors
UNLABELLED = FOLDS  # the fold of everyone else, which sees every label


class Folds:
    def __init__(self, problem: Problem, *, trained: bool) -> None:
        self._problem, rows = problem, len(problem.evidence)
        self.of_row = np.full(rows, UNLABELLED)
        self.count = next(n for least, n in _FEWER_FOLDS if problem.labelled_authors >= least)
        if trained:
            self.of_row[problem.held] = problem.author_ranks()[problem.held] % self.count
        dealt = range(min(self.count, problem.labelled_authors) * trained)
        self.numbers = sorted({*dealt, *np.unique(self.of_row).tolist(), UNLABELLED})
        members = from_entries(self.of_row, np.arange(rows), problem.weights, (FOLDS + 1, rows))
        self._counts = problem.whole.total(
            "folds", lambda: (members.astype(np.float64) @ problem.homes).toarray()
        )

    def training(self, number: int) -> Training:
        problem = self._problem
        seen = (np.arange(FOLDS + 1) != number) | (number == UNLABELLED)
        visible, counts = seen[self.of_row], self._counts[seen].sum(axis=0) + problem.other_homes
        return Training(
            number,
            problem.whole.derived(
                f"background {number}", lambda: Background(problem.cells, counts.astype(np.float32))
            ),
            without_small(scale_rows(problem.homes, visible), 1e-9),
            problem.weights * visible,
        )
