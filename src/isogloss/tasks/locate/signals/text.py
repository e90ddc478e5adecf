"""Evidence from the words, hashtags and character n-grams that an author uses."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.sparse import RowSets, scale_rows, times_dense, with_values
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.clues import Clue, Leaning, Votes
from isogloss.tasks.locate.signals import Scorer, Training
from isogloss.tasks.locate.signals.locality import local_votes
from isogloss.tasks.locate.signals.ridge import ridge
from isogloss.tasks.locate.signals.zones import Zones

MAX_ENTRIES = 6_000_000  # of the training matrix
MAX_FEATURES = 200_000
import os

P = lambda k, d: float(os.environ.get(k, d))


@dataclass(frozen=True)
class TextModel:
    """Three views of one set of features: local ones vote, and all of them lean two ways."""

    votes: csr_array  # (features, cells)
    rarity: Floats  # (features,) inverse document frequency; 0 for a feature that is not used
    table: Floats  # (features, 2 * zones): smoothed log-ratios, then ridge weights
    zone_prior: Floats

    def clues(self, present: csr_array, zones: Zones) -> list[Clue]:
        sums = times_dense(present, self.table)
        known = (present @ (self.rarity > 0).astype(np.float32))[:, None]
        ratios = sums[:, : len(zones)] / np.sqrt(known + 10)
        lift = sums[:, len(zones) :] / np.sqrt(present @ self.rarity**2 + 1)[:, None]
        wide = zones.blur(self.zone_prior, 300)
        return [
            Votes(present @ self.votes, 0.3),
            Leaning(ratios - (ratios @ self.zone_prior)[:, None], zones.of_cell, P("TN", 0.5)),
            Leaning(
                np.arcsinh(lift / np.sqrt(self.zone_prior + 0.005) * 3), zones.of_cell, P("TR", 0.7)
            ),
            Leaning(np.arcsinh((lift / (self.zone_prior + 0.002)) @ wide.T), zones.of_cell, 0.0),
        ]


class Text:
    def __init__(
        self,
        words: RowSets,
        owners: NDArray[np.int32],
        labelled: NDArray[np.int64],
        zones: Zones,
        min_authors: int = 1,
    ) -> None:
        """`labelled` rows come in random order of author; the first that fit are the sample."""
        sizes = np.diff(words.offsets)[labelled]
        self.sample = labelled[np.cumsum(sizes) - sizes < MAX_ENTRIES]
        self.words, self.zones = words, zones
        groups = np.full(len(owners), -1)
        authors, groups[self.sample] = np.unique(owners[self.sample], return_inverse=True)
        users = np.bincount(words.unite(groups, len(authors)).columns, minlength=words.width)
        more_than = np.bincount(users)[::-1].cumsum()[::-1]
        self.min_authors = max(min_authors, int((more_than > P("MF", MAX_FEATURES)).sum()))
        kept = np.flatnonzero(users >= self.min_authors)
        self.numbers = np.full(words.width, -1, np.int32)
        self.numbers[kept], self.width = np.arange(len(kept)), len(kept)
        self.present = words.take(self.sample, self.numbers, self.width)
        self.owners = owners[self.sample]

    def learn(self, training: Training) -> Scorer:
        model = self.model(training)
        return lambda rows: model.clues(self.words.take(rows, self.numbers, self.width), self.zones)

    def model(self, training: Training) -> TextModel:
        used = np.flatnonzero(training.weights[self.sample])
        rows = self.sample[used]
        present, homes, weights = self.present[used], training.homes[rows], training.weights[rows]
        counts = _authors_by_cell(present, homes, self.owners[used])
        users = counts.sum(axis=1)
        usable = users > self.min_authors - 0.01
        counts = scale_rows(counts, usable)
        rarity = (np.log((weights.sum() + 1) / (users + 1)).clip(0) + 0.5) * usable
        prior = training.background.prior @ self.zones.members

        table = np.empty((self.width, 2 * len(self.zones)), np.float32)
        by_zone = csr_array(counts @ self.zones.members)
        blur = np.eye(len(prior), dtype=np.float32) * P("B0", 0.6) + self.zones.blur(
            prior, P("BK", 200)
        ) * (1 - P("B0", 0.6))
        imagined = np.float32(P("AL", 15))
        lift = (times_dense(by_zone, blur / prior) + imagined) / (users * usable + imagined)[
            :, None
        ]
        np.log(lift, out=table[:, : len(prior)])

        weighted = with_values(present, rarity[present.indices])
        weighted = scale_rows(weighted, 1 / np.sqrt(present @ rarity**2 + 1))
        targets = (homes @ self.zones.members).toarray() - prior
        fitted = ridge(
            weighted,
            targets,
            np.float32(P("RP", 1.0)) / weights ** np.float32(P("RW", 0.25)),
            int(P("RN", 2)),
        )
        np.multiply(fitted, rarity[:, None], out=table[:, len(prior) :])
        votes = local_votes(counts, training.background, lone=P("LO", 0.02), floor=P("FL", 0.004))
        return TextModel(votes, rarity.astype(np.float32), table, prior)


def _authors_by_cell(present: csr_array, homes: csr_array, owners: NDArray[np.int32]) -> csr_array:
    """Count each author once for each feature, dividing them among their cells."""
    by_feature = csr_array(present.T)
    # Rows come grouped by author, so one author's uses of a feature are neighbours.
    authors = owners[by_feature.indices]
    starts = np.ones(len(authors), np.bool_)
    starts[1:] = authors[1:] != authors[:-1]
    starts[by_feature.indptr[:-1][np.diff(by_feature.indptr) > 0]] = True
    runs = np.cumsum(starts) - 1
    return csr_array(with_values(by_feature, 1 / np.bincount(runs)[runs]) @ homes)
