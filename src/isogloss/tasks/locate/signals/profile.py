"""Evidence from the profile field: every reading, as far as geotagged authors bear profiles out.

Most labels come from profiles, so the ranker never sees them. They are weighed after it, by
Bayes' rule, with how often an author is at the place named, near it, or only in its region or
country. That is learned from the authors who have another label as well.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from isogloss.compiled import uncounted_sums
from isogloss.stats.sparse import add_rows, parts, times_dense, with_values
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.signals.background import Background

# At the place; near it; in its region; within a day's drive; in its country; anywhere.
# Twice: for regions where other labelled authors live, and for those where none does.
BUILT_IN = np.array([0.92, 0.03, 0.02, 0.01, 0.01, 0.01] * 2, np.float32)
LEAST_CHANCE = 0.3  # of naming a place, for a profile to count as evidence
_IMAGINED_AUTHORS = 30
# The ranker knows little of places with few labels, so it may not overrule a profile outright.
_DOUBT = np.float32(0.25)


@dataclass(frozen=True)
class ProfileFit:
    """How well each way of being right explains some rows' homes, and any home at all."""

    home: Floats  # (rows, ways + 1); the last is a profile that names no place
    anywhere: Floats

    @classmethod
    def of(
        cls, named: csr_array, before: Floats, homes: csr_array, background: Background
    ) -> "ProfileFit":
        doubted, right = _doubted(before, background), homes.toarray() > 0
        wholes = np.stack([doubted * right, doubted], axis=-1)
        sums = [
            (
                times_dense(with_values(named, named.data * factors[named.indices]), kinship)[
                    :, None
                ]
                @ wholes
            )[:, 0]
            for kinship, factors in _ways(background)
        ]
        sums.append(
            _unnamed(named) * np.column_stack([(before * right).sum(axis=1), before.sum(axis=1)])
        )
        return cls(*np.stack(sums).T)


def learn_reliability(fits: list[ProfileFit]) -> Floats:
    """Maximise the probability of the true homes, by minorise-maximise steps from BUILT_IN."""
    home, anywhere = np.vstack([f.home for f in fits]), np.vstack([f.anywhere for f in fits])
    ways = np.append(BUILT_IN, 1)
    for _ in range(60):
        earned = ways * (home.T @ (1 / (home @ ways + 1e-12)))
        offered = anywhere.T @ (1 / (anywhere @ ways + 1e-12))
        ways[:-1] = (earned[:-1] + _IMAGINED_AUTHORS * BUILT_IN) / (
            offered[:-1] + _IMAGINED_AUTHORS
        )
    return np.asarray(ways[:-1], np.float32)


class ProfileWeigher:
    def __init__(self, reliability: Floats, background: Background) -> None:
        self.background = background
        self.kernel = np.zeros_like(background.cells.distances)
        for weight, (kinship, factors) in zip(reliability, _ways(background), strict=True):
            some = np.flatnonzero(factors)
            self.kernel[some] += kinship[some] * (weight * factors[some, None])

    def update(self, chances: Floats, named: csr_array) -> Floats:
        """Change probabilities of cells by the cells that profiles name; both (rows, cells)."""
        unnamed, scratch = _unnamed(named)[:, 0].copy(), np.empty_like(self.background.prior)
        _update(chances, *parts(named), unnamed, self.kernel, self.background.prior, scratch)
        return chances


@uncounted_sums
def _update(
    chances: Any,
    offsets: Any,
    cells: Any,
    weights: Any,
    unnamed: Any,
    kernel: Any,
    prior: Any,
    after: Any,
) -> None:
    for row in range(len(chances)):
        own, first, stop = chances[row], offsets[row], offsets[row + 1]
        if first == stop:
            continue
        for cell in range(len(own)):
            after[cell] = 0
        add_rows(after, kernel, cells[first:stop], weights[first:stop])
        total = np.float32(0)
        for cell in range(len(own)):
            doubted = own[cell] + _DOUBT * (prior[cell] - own[cell])
            after[cell] = after[cell] * doubted + own[cell] * unnamed[row]
            total += after[cell]
        for cell in range(len(own)):
            own[cell] = after[cell] / total


def _ways(background: Background) -> list[tuple[Floats, Floats]]:
    """For each way of being right: how alike cells are, and the factor for each named cell that
    turns its row into a cell's chance over its prior."""
    kinships = background.cells.kinships
    lived_in = kinships["region"] @ background.labels.astype(np.float32) >= 1
    masses = [kinship @ background.prior for kinship in kinships.values()]
    return [
        (k, named / mass)
        for named in (lived_in, ~lived_in)
        for k, mass in zip(kinships.values(), masses, strict=True)
    ]


def _doubted(before: Floats, background: Background) -> Floats:
    return (1 - _DOUBT) * before + _DOUBT * background.prior


def _unnamed(named: csr_array) -> Floats:
    return np.asarray(np.maximum(1 - named.sum(axis=1), 0)[:, None], np.float32)
