"""Tilt the unlabelled authors' probabilities so that they add up to their estimated spread."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.estimate.spread import Floats, estimate_spread
from isogloss.stats.sparse import from_entries, with_values
from isogloss.tasks.locate.whereabouts import Audit, Whereabouts

_LEAST_AUTHORS = 15  # audited, and unlabelled
_LEAST_IN_REGION = 5  # audited authors; the regions with fewer are corrected together
_MOST_REGIONS = 100
_FITTED_AUTHORS = 40_000
_UNMEASURED_SKEW = 0.5  # about what was measured on real collections
_FURTHEST = 3.0  # in log-odds


@dataclass(frozen=True)
class Correction:
    """Without enough audited authors there is no `skew`, and the probabilities only gain doubt."""

    doubt: Floats | float = _UNMEASURED_SKEW**2
    skew: float | None = None
    factors: Floats | None = None  # (regions,)

    def applied(self, where: Whereabouts, unlabelled: NDArray[np.int64]) -> Whereabouts:
        if self.factors is None:
            return replace(where, doubt=self.doubt)
        chances = _tilted(where.chances, unlabelled, self.factors)
        return Whereabouts(where.regions, chances, self.doubt)


def find_correction(where: Whereabouts, audit: Audit, unlabelled: int) -> Correction:
    """The audit may be of a sample. `unlabelled` counts such authors in the whole collection."""
    counts = np.bincount(audit.homes, minlength=len(where.regions))
    largest = np.argsort(-counts, kind="stable")[:_MOST_REGIONS]
    largest = largest[counts[largest] >= _LEAST_IN_REGION]
    if min(len(audit.homes), audit.sampled.shape[0]) < _LEAST_AUTHORS or not len(largest):
        return Correction()
    group = np.full(len(counts), len(largest))
    group[largest] = np.arange(len(largest))
    grouping = from_entries(np.arange(len(group)), group, 1, (len(group), len(largest) + 1))

    def grouped(chances: csr_array) -> Floats:
        return np.asarray((chances @ grouping).toarray(), np.float64)

    spread = estimate_spread(grouped(audit.sampled), grouped(audit.audited), group[audit.homes])
    fitted = where.chances[audit.unlabelled[:_FITTED_AUTHORS]] @ grouping
    tilt, unsure = _tilt(fitted.toarray(), spread.shares)
    # What authors' separate errors explain is counted with each cell.
    shared = np.maximum(spread.variances - unsure / unlabelled, 0)
    doubt = np.minimum(shared / (unsure**2 + 1e-12), 1)[group]
    doubt += (group == len(largest)) * (spread.skew**2 + 1 / (counts + 1))
    return Correction(doubt, spread.skew, np.exp(tilt)[group])


def _tilt(chances: NDArray[np.float32], shares: Floats) -> tuple[Floats, Floats]:
    """Return the log-factors that give these mean probabilities, by damped Newton steps, and the
    mean of p(1 - p) after them."""
    tilt = np.zeros(len(shares))
    for _ in range(6):
        factors = np.exp(tilt)
        scaled = chances / (chances @ factors.astype(np.float32))[:, None]
        # Each row sums to 1 once it is multiplied by the factors.
        products = np.outer(factors, factors) * (scaled.T @ scaled) / len(scaled)
        mean = products.sum(axis=1)
        response = np.diag(mean) - products
        # The pull leaves authors whose evidence is plain where it puts them.
        pull = 0.01 * shares
        step = np.linalg.solve(response + np.diag(pull), shares - mean - pull * tilt)
        tilt = np.clip(tilt + np.clip(step, -1, 1), -_FURTHEST, _FURTHEST)
    return tilt, np.diag(response)


def _tilted(chances: csr_array, rows: NDArray[np.int64], factors: Floats) -> csr_array:
    chosen = np.zeros(chances.shape[0], np.bool_)
    chosen[rows] = True
    sizes, values = np.diff(chances.indptr), factors.astype(np.float32)[chances.indices]
    # In place, since there are some thirty entries for each author.
    values[np.repeat(~chosen, sizes)] = 1
    values *= chances.data
    values /= np.repeat(np.add.reduceat(values, chances.indptr[:-1]), sizes)
    return with_values(chances, values)
