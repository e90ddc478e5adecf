"""Each measure of a cell, with its 90% interval."""

from typing import NamedTuple

import numpy as np

from isogloss.estimate import contrast
from isogloss.estimate.lines import Lines
from isogloss.estimate.sums import Cube, ratio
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


def authors(lines: Lines, doubt: Cube) -> Interval:
    """Location error only: each author's own, that of the correction to the region's total, and
    the chance that a cell's authors are spread unlike the others. `doubt` is by region."""
    sums, region = lines.sums, lines.regions
    unsure = np.maximum(sums.authors - sums.sure_authors, 0)
    by_period, by_topic = contrast.of_activity(lines.dense), contrast.of_topics(lines)
    active = sums.authors[:, :1]
    lasting = lines.dense.authors[region, 0, :1] * ratio(sums.authors, active)
    variance = unsure + doubt[region, None] * unsure**2
    variance += lines.of(by_period.unsure) * lasting**2 + by_topic.unsure * active**2
    missed = lines.of(by_period.missed) * lasting + by_topic.missed * active
    interval = Interval.around(sums.authors, variance, missed).within(lines.whole(sums.authors))
    return _spread(interval, lines)


def share(lines: Lines, shrink: bool) -> Interval:
    sums = lines.sums
    active, sure = sums.authors[:, :1], sums.sure_authors[:, :1]
    value, size = ratio(sums.authors, active), ratio(active**2, sure)
    sampled = Interval(value, *wilson_interval(value, size))
    interval = _with_location_error(sampled, contrast.of_topics(lines), lines, shrink).within(1)
    interval.low[:, 0] = 1
    return _spread(interval, lines)


def mood(lines: Lines, name: str, shrink: bool) -> Interval:
    sums = lines.sums
    value, variance = sums.mood(name)
    size = ratio(sums.scored**2, sums.sure_scored)
    # Taking three off the size stands in for Student's t.
    sampled = Interval.around(value, ratio(variance, np.maximum(size - 3, size / 2)))
    found = contrast.of_mood(lines, name)
    return _spread(_with_location_error(sampled, found, lines, shrink), lines)


def _with_location_error(
    sampled: Interval, found: contrast.Contrast, lines: Lines, shrink: bool
) -> Interval:
    if shrink:
        difference, variance = found.shrunk()
        whole = Interval(*(lines.whole(end) + difference for end in sampled))
        sampled = whole.widened(variance)
    return sampled.widened(found.unsure, found.missed)


def _spread(interval: Interval, lines: Lines) -> Interval:
    return Interval(*map(lines.spread, interval))
