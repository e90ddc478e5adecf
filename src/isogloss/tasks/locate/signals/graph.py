"""Evidence from the homes of the people an author talks to, and of those who talk to the same."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.products import times_sparse
from isogloss.stats.sparse import row_shares, scale_rows, with_values, without_small
from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals import Training
from isogloss.tasks.locate.signals.clues import Clue, Votes
from isogloss.tasks.locate.signals.locality import local_votes
from isogloss.tasks.locate.signals.places import PlaceMentions

TRUSTS = (1.0, 0.7, 0.5, 0.2)  # of the routes
_MAX_AUDIENCE = 30  # a handle that more authors mention is a celebrity, and passes on no guesses
_LEAST_GUESS = 0.03  # keeps each author's guess to a few cells

Said = tuple[csr_array, csr_array]  # (handles, cells): of each handle's owners, and its audience


@dataclass(frozen=True)
class Links:
    """All of shape (rows, handles), for the handles that these rows touch."""

    own: csr_array
    ties: csr_array  # to the handles that a row mentions
    contacts: csr_array  # to those, and to the authors who mention the row's

    @classmethod
    def of(cls, problem: Problem) -> "Links":
        """A post is located from itself alone, so it gets no mention from others."""
        evidence = problem.evidence
        own, ties = evidence.own_handles, tie_strengths(evidence.mentions)
        contacts = ties + (own @ ties.T) @ own if evidence.unit == "author" else ties
        return cls(own, ties, csr_array(contacts))

    def degrees(self) -> NDArray[np.int64]:
        """How many rows mention each handle, and how many are in contact with it: (handles, 2)."""
        size = self.own.shape[1]
        return np.column_stack(
            [np.bincount(each.indices, minlength=size) for each in (self.ties, self.contacts)]
        )


def rounds_for(unit: str) -> int:
    """How often guesses are passed on."""
    return 4 if unit == "author" else 0


def tie_strengths(mentions: csr_array) -> csr_array:
    return with_values(mentions, 1 + 0.5 * np.log(mentions.data))


@dataclass(frozen=True)
class GraphScorer:
    """Each clue is a product: from rows to handles, and from those to cells."""

    routes: list[tuple[csr_array, csr_array]]

    def votes(self, rows: Rows) -> list[csr_array]:
        return [times_sparse(links, homes, rows) for links, homes in self.routes]

    def clues(self, rows: Rows) -> list[Clue]:
        return [Votes(*pair) for pair in zip(self.votes(rows), TRUSTS, strict=True)]


class MentionGraph:
    """Direct mentions and co-mentions, of labelled authors and then of guesses about the rest.

    It may hold a part of the authors, given their `links` and the whole collection's `degrees`.
    """

    def __init__(
        self,
        problem: Problem,
        places: PlaceMentions | None,
        links: Links | None = None,
        degrees: NDArray[np.int64] | None = None,
    ) -> None:
        """The towns that `places` names seed the guesses."""
        links = links or Links.of(problem)
        audience, reach = (links.degrees() if degrees is None else degrees).T
        self.rounds = rounds_for(problem.evidence.unit)
        self.named = None if places is None else np.float32(0.7) * row_shares(places.towns, 1)
        self.ties, self.owners, contacts = links.ties, csr_array(links.own.T), links.contacts
        damping = np.sqrt(1 + reach / 10, dtype=np.float32)
        self.contacts = with_values(contacts, contacts.data / damping[contacts.indices])
        self.audiences = csr_array(with_values(self.ties, np.ones(self.ties.nnz)).T)
        intimacy = ((audience > 1) & (audience <= _MAX_AUDIENCE)) / np.maximum(audience - 1, 1)
        self.circles = without_small(scale_rows(self.audiences, intimacy), 1e-9)
        self.handle_homes = problem.handle_homes.copy()
        self.handle_homes.resize(len(audience), len(problem.cells))

    def learn(self, training: Training) -> GraphScorer:
        hearsay = Hearsay(self, training)
        for _ in range(self.rounds):
            hearsay.pass_on(hearsay.said)
        return hearsay.scorer(hearsay.said)


class Hearsay:
    """One fold's labels on their way through the graph.

    `said` is what these authors last gave to each handle. Where they are only a part of the
    authors, all the parts' `said` are added up by handle before the next step.
    """

    def __init__(self, graph: MentionGraph, training: Training) -> None:
        self._graph, self._background = graph, training.background
        self._unlabelled = training.weights == 0
        homes = scale_rows(training.homes, training.weights)
        self.said: Said = times_sparse(graph.owners, homes), times_sparse(graph.audiences, homes)
        self._known: Said | None = None

    def _hear_labels(self, said: Said) -> Said:
        return (
            row_shares(said[0] + self._graph.handle_homes),
            local_votes(said[1], self._background, lone=0.2),
        )

    def pass_on(self, said: Said) -> None:
        graph = self._graph
        if self._known is None:
            self._known = self._hear_labels(said)
            self._seeds = graph.contacts @ self._known[0] + graph.ties @ self._known[1]
            votes = self._seeds = self._seeds if graph.named is None else self._seeds + graph.named
        else:
            votes = self._seeds + graph.contacts @ said[0] + graph.ties @ said[1] * np.float32(0.5)
        shares = scale_rows(votes, self._unlabelled / (votes.sum(axis=1) + 0.5))
        guesses = without_small(shares, _LEAST_GUESS)
        self.said = graph.owners @ guesses, graph.circles @ guesses

    def scorer(self, said: Said) -> GraphScorer:
        nothing = csr_array(said[0].shape, dtype=np.float32)
        heard = (
            (*self._known, *said) if self._known else (*self._hear_labels(said), nothing, nothing)
        )
        return GraphScorer(
            list(zip([self._graph.contacts, self._graph.ties] * 2, heard, strict=True))
        )
