"""An author's region from a vote of their posts."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from isogloss.stats.softmax import softmax
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.wording import Numbers

_ENOUGH_AUTHORS = 50
_STRENGTHS = np.geomspace(0.25, 8, 16).tolist()
_POWERS = (0.25, 0.5, 0.75)
_DOUBTS = (0.01, 0.3, 1.0, 3.0)


@dataclass(frozen=True)
class Vote:
    """score = ln prior + strength / n^power * sum over n posts of ln(doubt + P(region) / usual)

    A post that says nothing leaves the prior as it is. `doubt` limits how far one post can count
    against a region: people write of places where they do not live.
    """

    prior: list[float]  # of authors
    usual: list[float]  # the mean answer for a post
    strength: float = 1.0
    power: float = 0.5
    doubt: float = 0.01

    def scores(self, posts: Floats, voters: Numbers, authors: int) -> Floats:
        """From the log-odds of posts, and the author of each, to shape (authors, regions)."""
        return self._weighed(self._sums(posts, voters, authors), voters)

    def _sums(self, posts: Floats, voters: Numbers, authors: int) -> Floats:
        lifts = np.log(self.doubt + softmax(posts) / self.usual)
        return np.asarray(
            from_entries(voters, np.arange(len(voters)), 1, (authors, len(voters))) @ lifts
        )

    def _weighed(self, sums: Floats, voters: Numbers) -> Floats:
        shares = np.bincount(voters, minlength=len(sums)).clip(1)[:, None] ** -self.power
        return np.asarray(np.log(self.prior) + self.strength * shares * sums, np.float32)

    def tuned(self, posts: Floats, voters: Numbers, homes: Numbers) -> "Vote":
        """Choose the numbers with the least log loss on held-out authors, if they are enough."""
        if len(homes) < _ENOUGH_AUTHORS:
            return self
        sums = {d: replace(self, doubt=d)._sums(posts, voters, len(homes)) for d in _DOUBTS}

        def loss(vote: Vote) -> float:
            chances = softmax(vote._weighed(sums[vote.doubt], voters))
            return float(-np.log(chances[np.arange(len(homes)), homes] + 1e-3).sum())

        options = product(_STRENGTHS, _POWERS, _DOUBTS)
        return min((Vote(self.prior, self.usual, *numbers) for numbers in options), key=loss)
