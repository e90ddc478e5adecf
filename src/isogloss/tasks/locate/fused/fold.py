"""The signals as learned without one fold's labels, and the weights to use with them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from isogloss.stats.softmax import softmax
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.fused import first_guess
from isogloss.tasks.locate.fused.ranker import Ranker
from isogloss.tasks.locate.fused.shortlist import Shortlist
from isogloss.tasks.locate.locator import Beliefs, Support
from isogloss.tasks.locate.problem import Rows
from isogloss.tasks.locate.signals import Scorer, profile
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.clues import Clue, Votes

Clues = dict[str, list[Clue]]  # by signal


@dataclass(frozen=True)
class Weighing:
    """What is learned about how far to trust each signal. The defaults are the built-in weights."""

    guess: first_guess.Weights = field(default_factory=first_guess.BUILT_IN.copy)
    ranker: Ranker | None = None
    reliability: Floats = field(default_factory=profile.BUILT_IN.copy)


@dataclass(frozen=True)
class Fold:
    background: Background
    scorers: dict[str, Scorer]
    weighing: Weighing

    def clues(self, rows: Rows) -> Clues:
        return {name: scorer.clues(rows) for name, scorer in self.scorers.items()}

    def shortlist(self, clues: Clues, rows: int) -> Shortlist:
        flat = list(chain(*clues.values()))
        return Shortlist.of(self._guess(flat, rows), flat, self.background)

    def ranked(self, shortlist: Shortlist, ranker: Ranker) -> Floats:
        return shortlist.spread(softmax(ranker.scores(shortlist.features)))

    def believe(self, rows: Rows, named: csr_array, signals: Collection[str]) -> Beliefs:
        """`named` holds the cells that the rows' profiles name, where they may be used."""
        clues = {
            name: found if name in signals else [clue.muted() for clue in found]
            for name, found in self.clues(rows).items()
        }
        flat, ranker = list(chain(*clues.values())), self.weighing.ranker
        chances = (
            self.ranked(self.shortlist(clues, len(rows)), ranker)
            if ranker
            else self._guess(flat, len(rows))
        )
        if named.nnz:
            self._profiles.update(chances, named)
        informed = np.any(
            [named.sum(axis=1) > profile.LEAST_CHANCE, *(clue.informs for clue in flat)], axis=0
        )
        return Beliefs(rows, chances, informed, partial(self._explain, clues, named))

    def _guess(self, clues: list[Clue], rows: int) -> Floats:
        return first_guess.first_guess(clues, self.background, rows, self.weighing.guess)

    @cached_property
    def _profiles(self) -> profile.ProfileWeigher:
        return profile.ProfileWeigher(self.weighing.reliability, self.background)

    def _explain(self, clues: Clues, named: csr_array, cells: Rows) -> dict[str, Support]:
        """A signal's support is how much likelier it alone makes the cell's surroundings."""
        around, prior = self.background.cells.closeness[cells], self.background.prior

        def strength(chances: Floats) -> Floats:
            return np.asarray(np.log(np.vecdot(chances, around) / (around @ prior) + 1e-9))

        support = {
            "profile": Support(
                strength(self._profiles.update(np.tile(prior, (len(cells), 1)), named))
            )
        }
        for name, found in clues.items():
            telling = (c.telling(cells) for c in found if isinstance(c, Votes) and c.telling)
            support[name] = Support(strength(self._guess(found, len(cells))), next(telling, None))
        return support
