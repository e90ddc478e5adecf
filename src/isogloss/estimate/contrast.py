"""How far each region differs from the whole collection, and how much of that the sums may miss.

Authors who could be anywhere dilute a region's figure with everyone else's. The locator reads the
same text, so it already knows most lasting differences, and undoing the dilution made figures
worse on real data. It cannot know a passing one, such as a bad week. So the figures stay as they
are summed, and their intervals allow for what may be missed.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from isogloss.estimate.lines import TELLING_AUTHORS, Lines
from isogloss.estimate.shrinkage import shrink
from isogloss.estimate.sums import Cube, Sums, ratio

Whole = Callable[[Cube], Cube]  # gives each cell the whole collection's value


class Contrast:
    def __init__(
        self, value: Cube, authors: Cube, sure: Cube, variance: Cube, unit: Cube, whole: Whole
    ) -> None:
        """`variance` is between authors, and a difference of one `unit` is about as likely in one
        cell as in another."""
        share = ratio(authors, whole(authors))
        spread = np.maximum(sure - authors * share, 0)
        # The part of a true difference that a weighted mean keeps; 1 where every home is known.
        self._kept = np.clip((spread + 1e-6) / (authors * (1 - share) + 1e-6), 0, 1)
        self._noise = ratio(variance * spread, authors**2)
        self._telling = (authors >= TELLING_AUTHORS) & (self._noise > 1e-12)
        self._seen, self._unit = value - whole(value), unit * (share < 1)

    def _effects(self, kept: Cube | float) -> tuple[Cube, Cube]:
        seen, slope, noise = np.broadcast_arrays(self._seen, kept * self._unit, self._noise)
        mean, variance = shrink(seen, slope, noise, self._telling)
        return mean * self._unit, variance * self._unit**2

    @cached_property
    def _undiluted(self) -> tuple[Cube, Cube]:
        return self._effects(self._kept)

    @property
    def missed(self) -> Cube:
        """The likeliest part of the true difference that dilution hides."""
        return (1 - self._kept) * self._undiluted[0]

    @property
    def unsure(self) -> Cube:
        """The variance of that part."""
        return (1 - self._kept) ** 2 * self._undiluted[1]

    def shrunk(self) -> tuple[Cube, Cube]:
        """Return the difference less what is likely chance, and its variance."""
        return self._effects(1.0)


def of_activity(sums: Sums) -> Contrast:
    """The share of a region's authors who post in each period, as a cube of one topic."""
    total, sure = sums.authors[:, :1, :1], sums.sure_authors[:, :1, :1]
    return _of_rate(sums.authors[:, :, :1], total, sure, lambda cube: cube[:1])


def of_topics(lines: Lines) -> Contrast:
    sums = lines.sums
    return _of_rate(sums.authors, sums.authors[:, :1], sums.sure_authors[:, :1], lines.whole)


def of_mood(lines: Lines, name: str) -> Contrast:
    sums = lines.sums
    value, variance = sums.mood(name)
    usual = lines.whole(variance)
    return Contrast(value, sums.scored, sums.sure_scored, usual, np.sqrt(usual), lines.whole)


def _of_rate(some: Cube, authors: Cube, sure: Cube, whole: Whole) -> Contrast:
    rate = ratio(some, authors)
    variance = whole(np.maximum(rate * (1 - rate), 0))
    return Contrast(rate, authors, sure, variance, variance, whole)
