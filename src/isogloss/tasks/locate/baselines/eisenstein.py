"""The geographic topic model of Eisenstein et al. (2010), as a method of locating."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.mixture import GaussianMixture

from isogloss.errors import IsoglossError
from isogloss.tasks.locate.baselines.base import CountingLocator, Partition
from isogloss.tasks.locate.baselines.regional_topics import RegionalTopics
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.paper.partitions import Points
from isogloss.tasks.locate.problem import Rows

_FITTED_POINTS = 10_000
_LEAST_SPREAD = 0.05  # square degrees, so that one busy address is not a region


@dataclass(kw_only=True, eq=False)
class GeographicTopicLocator(CountingLocator):
    name = "geotopics"

    vocabulary: int = 10_000
    topics: int = 5
    areas: int = 40  # Gaussians over the labelled points, at most
    rounds: int = 15

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_range("topics", 1, 101)
        self._check_range("areas", 1, 501)
        self._check_range("rounds", 1)

    def _learn(self, taught: Rows, held_out: Rows) -> None:
        has_point, points = self._points(taught)
        if not len(points) and self.areas != GeographicTopicLocator.areas:
            raise IsoglossError(
                f"--setting areas={self.areas}: the labels name only regions, which are then the "
                "areas. Leave it out."
            )
        classes = self._classes(taught, has_point, self._gaussians(points))
        self.log_prior = np.log(np.bincount(classes) / len(classes))
        counts = self.counts[taught]
        self.model = RegionalTopics.fit(counts, classes, self.topics, self.rounds, self.seed)

    def _gaussians(self, points: Points) -> Partition:
        """A point says far more about its Gaussian than words do, so they are fitted first."""
        sample = np.random.default_rng(self.seed).permutation(points)[:_FITTED_POINTS]
        areas = min(self.areas, len(np.unique(sample.round(1), axis=0)))
        if areas < 2:
            return np.zeros(len(points), np.int64), sample[:1]
        mixture = GaussianMixture(areas, reg_covar=_LEAST_SPREAD, random_state=self.seed % 2**32)
        used, numbers = np.unique(mixture.fit(sample).predict(points), return_inverse=True)
        return numbers, mixture.means_[used]

    def _log_likelihoods(self, counts: csr_array) -> Floats:
        return np.asarray(self.log_prior + self.model.log_likelihoods(counts))
