"""Evidence from the words, hashtags and character n-grams that an author uses."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.products import times_sparse
from isogloss.stats.sparse import scale_rows, with_values, without_small
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals import Training
from isogloss.tasks.locate.signals.background import Background
from isogloss.tasks.locate.signals.locality import local_votes
from isogloss.tasks.locate.signals.ridge import ridge
from isogloss.tasks.locate.signals.text_scorer import Features, TextScorer, lengths
from isogloss.tasks.locate.signals.zones import Zones

MAX_ENTRIES = 8_000_000  # of the training matrix
MAX_FEATURES = 350_000
_MANY_ROWS = 5000  # with so many, a second pass of the ridge adds no accuracy


class Text:
    def __init__(self, problem: Problem, zones: Zones, min_authors: int) -> None:
        words, owners, labelled = problem.evidence.words, problem.evidence.owners, problem.labelled
        sizes = np.diff(words.offsets)[labelled]
        self.sample = labelled[np.cumsum(sizes) - sizes < MAX_ENTRIES]
        self.owners, self.zones = owners[self.sample], zones
        groups = np.full(len(owners), -1)
        authors, groups[self.sample] = np.unique(self.owners, return_inverse=True)
        columns, users = np.unique(words.unite(groups, len(authors)).columns, return_counts=True)
        with_at_least = np.bincount(users)[::-1].cumsum()[::-1]
        self.min_authors = max(min_authors, int((with_at_least > MAX_FEATURES).sum()))
        self.features = Features(words, columns[users >= self.min_authors])
        self.present = self.features.of(self.sample)
        self.uses = _author_shares(self.present, self.owners)

    def learn(self, training: Training) -> TextScorer:
        homes, weights = training.homes[self.sample], training.weights[self.sample]
        votes, scale = self._votes(homes, weights.sum(), training.background)
        used, prior = np.flatnonzero(weights), training.background.prior @ self.zones.members
        targets = (homes[used] @ self.zones.members).toarray()
        targets -= prior
        penalties = 2 / weights[used] ** np.float32(0.25)
        table = ridge(self._vectors(used, scale), targets, penalties, 1 + (len(used) < _MANY_ROWS))
        table *= scale[:, None]
        return TextScorer(self.features, self.zones, prior, votes, scale, table)

    def _votes(
        self, homes: csr_array, authors: float, background: Background
    ) -> tuple[csr_array, Floats]:
        """Return each feature's votes, and its length in a row's vector."""
        counts = times_sparse(self.uses, homes)
        users = counts.sum(axis=1)
        # A fold must not keep a feature that reached the minimum only through its hidden authors.
        usable = users > self.min_authors - 0.01
        counts.data *= np.repeat(usable, np.diff(counts.indptr))
        votes = local_votes(counts, background, lone=0.0)
        locality = votes.sum(axis=1)
        rarity = np.log((authors + 1) / (users + 1)).clip(0) + 0.5
        boost = 1 + 10 * np.sqrt(locality) * users / (users + 5)
        # Many weak votes would drown one strong one.
        votes = without_small(scale_rows(votes, locality**0.7), 1e-4)
        return votes, np.asarray(usable * rarity * boost, np.float32)

    def _vectors(self, rows: Rows, scale: Floats) -> csr_array:
        present = self.present[rows]
        divisors = lengths(present, scale**2)
        present.data[:] = scale[present.indices]
        present.data /= np.repeat(divisors, np.diff(present.indptr))
        return present


def _author_shares(present: csr_array, owners: NDArray[np.int32]) -> csr_array:
    """Return shape (features, rows), in which an author's uses of a feature add up to 1."""
    uses = csr_array(present.T)
    if len(np.unique(owners)) == len(owners):
        return uses
    # Rows come grouped by author, so one author's uses of a feature are neighbours.
    authors = owners[uses.indices]
    starts = np.ones(len(authors), np.bool_)
    starts[1:] = authors[1:] != authors[:-1]
    starts[uses.indptr[:-1][np.diff(uses.indptr) > 0]] = True
    runs = np.cumsum(starts, dtype=np.int32) - 1
    return with_values(uses, (1 / np.bincount(runs)).astype(np.float32)[runs])
