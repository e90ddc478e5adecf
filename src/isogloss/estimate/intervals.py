"""Each measure of a cell, with its 90% interval."""

from typing import NamedTuple

import numpy as np

from isogloss.estimate import contrast
from isogloss.estimate.sums import Cube, Sums, ratio
from isogloss.stats.metrics import Z_90, wilson_interval


class Interval(NamedTuple):
    value: Cube
    low: Cube
    high: Cube

    @classmethod
    def around(cls, value: Cube, variance: Cube, missed: Cube | float = 0.0) -> "Interval":
        return cls(value, value, value).widened(variance, missed)

    def widened(self, variance: Cube, missed: Cube | float = 0.0) -> "Interval":
        """Add an independent error, and room on one side for a bias of up to `missed`."""
        below, above = (
            np.sqrt((end - self.value) ** 2 + Z_90**2 * (variance + side(missed, 0) ** 2 / 2))
            for end, side in ((self.low, np.minimum), (self.high, np.maximum))
        )
        return Interval(self.value, self.value - below, self.value + above)

    def within(self, most: Cube | float) -> "Interval":
        return Interval(*(np.clip(end, 0, most) for end in self))


def authors(sums: Sums, doubt: Cube) -> Interval:
    """Location error only: each author's own, that of the correction to the region's total, and
    the chance that a cell's authors are spread unlike the others."""
    unsure = np.maximum(sums.authors - sums.sure_authors, 0)
    variance, missed = unsure + doubt * unsure**2, np.zeros_like(unsure)
    by_period, by_topic = contrast.of_activity(sums), contrast.of_topics(sums)
    total, active = sums.authors[:, :1, :1], sums.authors[:, :, :1]
    for found, parent in ((by_period, total * ratio(sums.authors, active)), (by_topic, active)):
        variance += found.unsure * parent**2
        missed += found.missed * parent
    return Interval.around(sums.authors, variance, missed).within(sums.authors[:1])


def share(sums: Sums, shrink: bool) -> Interval:
    active, sure = sums.authors[:, :, :1], sums.sure_authors[:, :, :1]
    value, size = ratio(sums.authors, active), ratio(active**2, sure)
    found = contrast.of_topics(sums)
    sampled = Interval(value, *wilson_interval(value, size))
    interval = _with_location_error(sampled, found, shrink).within(1)
    interval.low[:, :, 0] = 1
    return interval


def mood(sums: Sums, name: str, shrink: bool) -> Interval:
    value, variance = sums.mood(name)
    size = ratio(sums.scored**2, sums.sure_scored)
    # Taking three off the size stands in for Student's t.
    sampled = Interval.around(value, ratio(variance, np.maximum(size - 3, size / 2)))
    return _with_location_error(sampled, contrast.of_mood(sums, name), shrink)


def _with_location_error(sampled: Interval, found: contrast.Contrast, shrink: bool) -> Interval:
    if shrink:
        difference, variance = found.shrunk()
        whole = Interval(*(end[:1] + difference for end in sampled))
        sampled = whole.widened(variance)
    return sampled.widened(found.unsure, found.missed)
