"""Each measure of a cell, with its 90% interval."""

import numpy as np

from isogloss.estimate.sums import Cube, Sums
from isogloss.stats.metrics import Z_90, wilson_interval

Interval = tuple[Cube, Cube, Cube]  # the value, its low end and its high end


def authors(sums: Sums) -> Interval:
    """Location error only: each author is in the region or not, with their own probability."""
    reach = Z_90 * np.sqrt(np.maximum(sums.authors - sums.sure_authors, 0))
    return sums.authors, np.maximum(sums.authors - reach, 0), sums.authors + reach


def share(sums: Sums) -> Interval:
    """An author who may be anywhere says little about one region, so squared probabilities make
    the sample's size."""
    value = _ratio(sums.authors, sums.authors[:, :, :1])
    low, high = wilson_interval(value, sums.sure_authors[:, :, :1])
    low[:, :, 0] = high[:, :, 0] = 1
    return value, low, high


def mood(sums: Sums, name: str) -> Interval:
    value = _ratio(getattr(sums, name), sums.scored)
    variance = np.maximum(_ratio(getattr(sums, f"{name}_squares"), sums.scored) - value**2, 0)
    # Authors' means vary less than coin tosses do, and so count as a larger sample of tosses.
    # Taking three off the size stands in for Student's t.
    size = np.maximum(sums.sure_scored - 3, sums.sure_scored / 2)
    return value, *wilson_interval(value, size * value * (1 - value) / (variance + 1e-9))


def _ratio(top: Cube, bottom: Cube) -> Cube:
    return top / np.maximum(bottom, 1e-12)
