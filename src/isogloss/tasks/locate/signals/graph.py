"""Evidence from the homes of the people an author talks to, and of those who talk to the same."""

import numpy as np
from scipy.sparse import csr_array

from isogloss.stats.sparse import row_shares, scale_rows, with_values, without_small
from isogloss.tasks.locate.clues import Clue, Votes
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.signals import Scorer, Training
from isogloss.tasks.locate.signals.locality import local_votes
from isogloss.tasks.locate.signals.text import P


class MentionGraph:
    def __init__(self, evidence: Evidence, *, max_audience: int = 30, rounds: int = 3) -> None:
        self.by_author = evidence.unit == "author"
        self.rounds, self.own = int(P("GR", rounds)), evidence.own_handles
        counts = evidence.mentions
        self.ties = with_values(counts, 1 + P("GL", 0.5) * np.log(counts.data))
        self.by_handle = csr_array(with_values(counts, np.ones(counts.nnz)).T)
        if self.by_author:
            out = self.ties @ self.own.T
            # Mentions both ways are friendship; one way, they may be to someone famous.
            self.direct = csr_array(out + out.T + P("GM", 1) * out.minimum(out.T))
            degree = np.diff(self.direct.indptr)
            self.direct = csr_array(self.direct.multiply(1 / (1 + degree / P("GD", 10)) ** 0.5))
            # A handle that many authors mention is a celebrity, and says nothing about place.
            audience = np.diff(self.by_handle.indptr)
            closeness = (
                (audience <= P("GA", max_audience))
                * (audience > 1)
                / np.maximum(audience - 1, 1) ** P("GP", 1)
            )
            self.circles = without_small(scale_rows(self.by_handle, closeness), 1e-9)

    def learn(self, training: Training) -> Scorer:
        homes = scale_rows(training.homes, training.weights)
        handle_homes = row_shares(csr_array(self.own.T @ homes) + training.handle_homes, 1e-3)
        audiences = local_votes(
            csr_array(self.by_handle @ homes), training.background, lone=P("GLO", 0.3), floor=0.002
        )
        if not self.by_author:
            return lambda rows: [
                Votes(self.ties[rows] @ handle_homes, 1.0),
                Votes(self.ties[rows] @ audiences, 0.7),
            ]
        absent = self.ties @ training.handle_homes
        direct, shared = self.direct @ homes + absent, self.ties @ audiences
        guesses = self._propagate(direct + shared, training.weights == 0)
        circle_guesses = self.circles @ guesses

        def clues(rows: np.ndarray) -> list[Clue]:
            return [
                Votes(direct[rows], 1.0),
                Votes(shared[rows], 0.7),
                Votes(self.direct[rows] @ guesses, 0.5),
                Votes(self.ties[rows] @ circle_guesses, 0.2),
            ]

        return clues

    def _propagate(self, votes: csr_array, unlabelled: np.ndarray) -> csr_array:
        """Guess the homes of unlabelled authors from their neighbours' guesses, in a few rounds."""
        seeds = scale_rows(votes, unlabelled)
        guesses = _beliefs(seeds)
        for _ in range(self.rounds - 1):
            heard = self.direct @ guesses + P("GC", 0.5) * (self.ties @ (self.circles @ guesses))
            guesses = _beliefs(seeds + P("GH", 0.5) * scale_rows(heard, unlabelled))
        return guesses


def _beliefs(votes: csr_array) -> csr_array:
    return without_small(row_shares(votes, P("GB", 0.5)), P("GF", 0.02))
