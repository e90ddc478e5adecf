"""Evidence from an author's Arabic dialect, for the countries that speak it. It needs no labels."""

import numpy as np
from numpy.typing import NDArray

from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.clues import Clue, Leaning, Listed

COUNTRIES = {
    "EGY": ("EG",),
    "GLF": ("AE", "BH", "KW", "OM", "QA", "SA"),
    "IRQ": ("IQ",),
    "LEV": ("JO", "LB", "PS", "SY"),
    "MGH": ("DZ", "EH", "LY", "MA", "MR", "TN"),
}
_WITHOUT_A_CLASS = ("IL", "SD", "YE")  # much Arabic is written here, which may get any class
_AT_HOME = 1000  # how many times likelier a dialect is where it is spoken than outside Arabic lands
_ABROAD = 0.03  # the same in another Arab country, as a share of that


class _Unranked(Leaning):
    """Acts through the first guess alone, so that one ranker suits posts with or without Arabic."""

    FEATURES = 0

    def describe(self, listed: Listed, background: Background, out: Floats) -> None:
        pass


class DialectCountries:
    """MSA is written everywhere, so a row with nothing else gets no evidence."""

    def __init__(self, problem: Problem) -> None:
        votes = problem.evidence.dialects.votes
        # The last line, of zeros, is for every row that is not listed.
        self.line_of_row = np.full(len(problem.evidence), -1, np.int32)
        self.line_of_row[votes["row"].to_numpy()] = np.arange(votes.height)
        self.ratios = np.pad(_log_ratios(votes.select(*COUNTRIES).to_numpy()), ((0, 1), (0, 1)))
        groups = [*COUNTRIES.values(), _WITHOUT_A_CLASS]
        zones = {country: zone for zone, group in enumerate(groups) for country in group}
        countries = problem.cells.table["country"]
        self.zone_of_cell = countries.replace_strict(zones, default=len(groups)).to_numpy()

    def clues(self, rows: Rows) -> list[Clue]:
        if len(self.ratios) == 1:
            return []
        return [_Unranked("dialect", self.ratios[self.line_of_row[rows]], self.zone_of_cell)]


def _log_ratios(votes: NDArray[np.float64]) -> Floats:
    """From (rows, dialects) to each dialect's countries and those without one, against the rest."""
    posts = votes.sum(axis=1, keepdims=True)
    # More posts sharpen the shares, but only so far: they repeat one author's habits.
    shares = (votes / posts) ** np.sqrt(posts).clip(1, 2)
    shares /= shares.sum(axis=1, keepdims=True)
    shares = np.column_stack([shares, shares.mean(axis=1) / 2])
    return np.asarray(np.log1p(_AT_HOME * posts.clip(0, 1) * (shares + _ABROAD)), np.float32)
