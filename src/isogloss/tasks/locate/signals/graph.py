"""Evidence from the homes of the people an author talks to, and of those who talk to the same."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.sparse import row_shares, scale_rows, with_values, without_small
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.problem import Rows
from isogloss.tasks.locate.signals import Training
from isogloss.tasks.locate.signals.clues import Clue, Votes
from isogloss.tasks.locate.signals.locality import local_votes

_LEAST_GUESS = 0.03  # keeps each author's guess to a few cells


@dataclass(frozen=True)
class GraphScorer:
    """Each clue is a product: from rows to handles or authors, and from those to cells."""

    routes: list[tuple[csr_array, csr_array, float]]

    def clues(self, rows: Rows) -> list[Clue]:
        return [Votes(links[rows] @ homes, trust) for links, homes, trust in self.routes]


class MentionGraph:
    """Direct mentions and co-mentions, of labelled authors and then of guesses about the rest.

    A post is located from itself alone, so it gets no mention from others and no guess.
    """

    def __init__(
        self,
        evidence: Evidence,
        named: csr_array | None,
        *,
        max_audience: int = 30,
        rounds: int = 4,
    ) -> None:
        """`named` holds votes from place names, shape (rows, cells), which seed the guesses."""
        counts, self.own, self.named = evidence.mentions, evidence.own_handles, named
        self.ties = with_values(counts, 1 + 0.5 * np.log(counts.data))
        self.audiences = csr_array(with_values(counts, np.ones(counts.nnz)).T)
        self.rounds = rounds if evidence.unit == "author" else 0
        self.contacts = self.ties
        if self.rounds:
            self.contacts = csr_array(self.ties + (self.own @ self.ties.T) @ self.own)
        # A handle that many authors mention is a celebrity, and passes on no guesses.
        audience = np.diff(self.audiences.indptr)
        intimacy = ((audience > 1) & (audience <= max_audience)) / np.maximum(audience - 1, 1)
        self.circles = without_small(scale_rows(self.audiences, intimacy), 1e-9)
        reach = np.bincount(self.contacts.indices, minlength=len(audience))
        self.contacts.data /= np.sqrt(1 + reach / 10, dtype=np.float32)[self.contacts.indices]
        self.owners = csr_array(self.own.T)

    def learn(self, training: Training) -> GraphScorer:
        homes = scale_rows(training.homes, training.weights)
        at_handle = row_shares(csr_array(self.owners @ homes) + training.handle_homes)
        around_handle = local_votes(
            csr_array(self.audiences @ homes), training.background, lone=0.2
        )
        guesses = csr_array(homes.shape, dtype=np.float32)
        if self.rounds:
            seeds = self.contacts @ at_handle + self.ties @ around_handle
            if self.named is not None:
                seeds = seeds + np.float32(0.7) * row_shares(self.named, 1)
            guesses = self._propagate(seeds, training.weights == 0)
        return GraphScorer(
            [
                (self.contacts, at_handle, 1.0),
                (self.ties, around_handle, 0.7),
                (self.contacts, self.owners @ guesses, 0.5),
                (self.ties, self.circles @ guesses, 0.2),
            ]
        )

    def _propagate(self, seeds: csr_array, unlabelled: NDArray[np.bool_]) -> csr_array:
        def beliefs(votes: csr_array) -> csr_array:
            return without_small(
                scale_rows(votes, unlabelled / (votes.sum(axis=1) + 0.5)), _LEAST_GUESS
            )

        guesses = beliefs(seeds)
        for _ in range(self.rounds - 1):
            heard = self.contacts @ (self.owners @ guesses)
            guesses = beliefs(
                seeds + heard + self.ties @ (self.circles @ guesses) * np.float32(0.5)
            )
        return guesses
