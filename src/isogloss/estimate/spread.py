"""How the unlabelled authors are spread over regions, which need not be as the labelled are.

If they lean to a region, their mean probabilities differ from those of the audited authors, by an
amount that the locator's measured confusion predicts. That gap is solved for the shift, which is
shrunk as far as the gap could be chance. So a collection with no skew keeps about the labelled
shares, and small regions move least.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from isogloss.stats.softmax import softmax

Floats = NDArray[np.float64]

# How far a region's log-share may differ between the two groups, each as likely beforehand.
SKEWS = (0.0, 0.1, 0.2, 0.4, 0.7)
_IMAGINED_AUTHORS = 30  # in each region, confused as the probabilities themselves imply
# Unlabelled authors may also write differently, which moves their mean probabilities by this part
# of a share, and further if their answers are more or less sure than the audited ones.
_MISFIT, _MISFIT_BY_SURENESS = 0.01, 0.5
_STEPS = 6


@dataclass(frozen=True)
class Spread:
    shares: Floats  # (regions,)
    variances: Floats
    skew: float  # the standard deviation of the log-ratio of the two groups' shares


def estimate_spread(unlabelled: Floats, audited: Floats, homes: NDArray[np.int64]) -> Spread:
    """The first two are probabilities, shape (authors, regions); `homes` are of the audited."""
    gap = _Gap(unlabelled, audited, homes)
    chance = 1 / gap.counts + 1 / (len(unlabelled) * gap.labelled + 0.5)
    fits = [gap.solve(chance + skew**2) for skew in SKEWS]
    shares, variances, evidence = (np.array(each) for each in zip(*fits, strict=True))
    belief = softmax(evidence)
    mean = belief @ shares
    return Spread(mean, belief @ (variances + (shares - mean) ** 2), float(belief @ SKEWS))


class _Gap:
    """gap = (shares - labelled) @ confusion + noise + misfit; shares ∝ labelled * exp(shift)."""

    def __init__(self, unlabelled: Floats, audited: Floats, homes: NDArray[np.int64]) -> None:
        truth = np.eye(audited.shape[1])[homes]
        self.counts = truth.sum(axis=0) + 0.5
        self.labelled = self.counts / self.counts.sum()
        self.gap = unlabelled.mean(axis=0) - audited.mean(axis=0)
        self.unlabelled = len(unlabelled)

        self.rows = np.vstack([audited, unlabelled])
        imagined = unlabelled * (_IMAGINED_AUTHORS / (unlabelled.sum(axis=0) + 1e-9))
        self.members = np.vstack([truth, imagined])  # each row's weight in each true region
        self.members /= self.members.sum(axis=0) + 1e-12
        self.confusion = self.members.T @ self.rows  # (true region, region given probability)

        sureness = np.square(self.rows - self.labelled).sum(axis=1) + 1e-9
        self.sureness = sureness[len(audited) :].mean()
        self.audited_sureness = sureness[: len(audited)].mean()
        self.sureness_by_region = sureness @ self.members
        self.first_noise = self.noise(self.labelled)

    def noise(self, shares: Floats) -> Floats:
        """The covariance of the gap by chance, if these were the true shares."""
        weights = shares**2 / self.counts + shares / self.unlabelled
        within = (self.rows.T * (self.members @ weights)) @ self.rows
        return within - (self.confusion.T * weights) @ self.confusion  # type: ignore[no-any-return]

    def misfit(self, shares: Floats) -> Floats:
        """The covariance of the part of the gap that comes of writing differently."""
        expected = self.audited_sureness + (shares - self.labelled) @ self.sureness_by_region
        part = _MISFIT + _MISFIT_BY_SURENESS * abs(np.log(self.sureness / max(expected, 1e-9)))
        return np.diag((part * self.labelled) ** 2 + 1e-12)

    def solve(self, prior: Floats) -> tuple[Floats, Floats, float]:
        """Return the shares, their variances and the log-evidence, for shifts of variance `prior`.

        These are Gauss-Newton steps, with a Laplace approximation at the end.
        """
        shift, noise, misfit = np.zeros(len(prior)), self.first_noise, self.misfit(self.labelled)
        for step in range(_STEPS):
            shares = softmax(np.log(self.labelled) + shift)
            if step == _STEPS // 2:
                noise, misfit = self.noise(shares), self.misfit(shares)
            response = np.diag(shares) - np.outer(shares, shares)
            slope = self.confusion.T @ response
            seen = self.gap - (shares - self.labelled) @ self.confusion + slope @ shift
            total = (slope * prior) @ slope.T + noise + misfit
            surprise = np.linalg.solve(total, seen)
            shift += np.clip(prior * (surprise @ slope) - shift, -1, 1)
        # Misfit is taken at face value: the plain sums are the answer where nothing else is known.
        shares = np.maximum(softmax(np.log(self.labelled) + shift) + misfit @ surprise, 1e-9)
        linked = (response * prior) @ slope.T + misfit
        covariance = (response * prior) @ response + misfit
        covariance -= linked @ np.linalg.solve(total, linked.T)
        evidence = -(seen @ surprise + np.linalg.slogdet(total)[1]) / 2
        return shares / shares.sum(), np.diag(covariance), evidence
