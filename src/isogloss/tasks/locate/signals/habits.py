"""Evidence from an author's languages, their profile's time zone and the hours they post at."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.sparse import row_shares, scale_rows, times_dense
from isogloss.stats.splits import draws
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.fields import Habit
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals import Training
from isogloss.tasks.locate.signals.clues import Clue, Leaning
from isogloss.tasks.locate.signals.dialect import DialectCountries

_REACH_KM = 500  # languages and time zones span wide areas
_IMAGINED_AUTHORS = 3


@dataclass(frozen=True)
class HabitScorer:
    habits: dict[str, Habit]
    ratios: dict[str, Floats]  # (values, cells); 0 for a value that too few authors have
    dialects: DialectCountries

    def clues(self, rows: Rows) -> list[Clue]:
        clues: list[Clue] = []
        for name, ratios in self.ratios.items():
            counts = self.habits[name].counts[rows]
            if not counts.nnz:
                clues.append(Leaning.flat(name, len(rows), ratios.shape[1]))
                continue
            # An author's posts are far from independent, so their sum grows as a square root.
            damped = scale_rows(counts, 1 / np.sqrt(counts.sum(axis=1).clip(1)))
            clues.append(Leaning(name, times_dense(damped, ratios)))
        return clues + self.dialects.clues(rows)

    def stored(self, cells: Rows) -> dict[str, NDArray[Any]]:
        stored: dict[str, NDArray[Any]] = {}
        for name, ratios in self.ratios.items():
            used = ratios.any(axis=1)
            stored[f"{name}_keys"] = draws(self.habits[name].values, 0)[used]
            stored[name] = ratios[used][:, cells]
        return stored

    @classmethod
    def restored(cls, stored: dict[str, NDArray[Any]], problem: Problem) -> "HabitScorer":
        nearest = problem.cells.distances[:, problem.remembered_cells].argmin(axis=1)
        ratios = {}
        for name, habit in problem.evidence.habits.items():
            same = draws(habit.values, 0)[:, None] == stored[f"{name}_keys"]
            ratios[name] = np.ascontiguousarray(same @ stored[name][:, nearest])
        return cls(problem.evidence.habits, ratios, DialectCountries(problem))


class Habits:
    def __init__(self, problem: Problem, min_authors: int) -> None:
        self.habits, self.min_authors = problem.evidence.habits, min_authors
        self.shares = {name: csr_array(row_shares(h.counts).T) for name, h in self.habits.items()}
        self.dialects = DialectCountries(problem)
        self.around = np.exp(-np.minimum(problem.cells.distances / _REACH_KM, 30))

    def learn(self, training: Training) -> HabitScorer:
        homes, ratios = scale_rows(training.homes, training.weights), {}
        for name, shares in self.shares.items():
            counts = csr_array(shares @ homes)
            users, near = counts.sum(axis=1)[:, None], times_dense(counts, self.around)
            expected = users / (users.sum() + 1e-9) * near.sum(axis=0)
            lift = np.log((near + _IMAGINED_AUTHORS) / (expected + _IMAGINED_AUTHORS))
            ratios[name] = np.asarray(lift * (users >= self.min_authors), np.float32)
        return HabitScorer(self.habits, ratios, self.dialects)
