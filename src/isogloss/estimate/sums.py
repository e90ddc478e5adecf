"""Add up authors, each weighted by the probability that they are in a region."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from isogloss.compiled import inlined, uncounted
from isogloss.estimate.tally import MOOD_UNIT, MOODS
from isogloss.stats.sparse import parts
from isogloss.stats.totals import added

Cube = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Sums:
    """Each has shape (regions, periods + 1, topics + 1), and index 0 means `all`."""

    posts: Cube
    authors: Cube
    scored: Cube  # authors with a scored post
    positive: Cube
    negative: Cube
    positive_squares: Cube
    negative_squares: Cube
    sure_authors: Cube  # the sum of squared probabilities: what the authors are worth as a sample
    sure_scored: Cube

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(**added(vars(self), vars(other)))

    def mood(self, name: str) -> tuple[Cube, Cube]:
        """Return the mean over authors, and the variance between them."""
        mean = ratio(getattr(self, name), self.scored)
        return mean, np.maximum(ratio(getattr(self, f"{name}_squares"), self.scored) - mean**2, 0)


def ratio(top: Cube, bottom: Cube) -> Cube:
    return top / np.maximum(bottom, 1e-12)


def with_everyone(chances: csr_array) -> csr_array:
    """Put the region `all` before the others."""
    everyone = csr_array(np.ones((chances.shape[0], 1), np.float32))
    return hstack([everyone, chances], format="csr")


def add_up(tally: pl.DataFrame, chances: csr_array, periods: int, topics: int) -> Sums:
    """`tally` has a numbered `period`; `chances` is (authors, regions). With no `topics`, the
    tally's own are ignored."""
    cube = np.zeros(((periods + 1) * (topics + 1), chances.shape[1], 9))
    topic = pl.col("topic") + 1 if topics else pl.lit(0)
    rows = tally.sort("author").select(
        "author", pl.col("period") + 1, topic, "posts", "scored", *MOODS
    )
    columns = (np.array(column.cast(pl.Int64).fill_null(0).to_numpy()) for column in rows)
    own, touched = np.zeros((len(cube), 4), np.int64), np.empty(len(cube) + 1, np.int64)
    _add_up(cube, topics + 1, tuple(columns), parts(chances), own, touched)
    return Sums(*cube.reshape(periods + 1, topics + 1, -1, 9).transpose(3, 2, 0, 1))


@uncounted
def _add_up(cube: Any, topics: int, tally: Any, chances: Any, own: Any, touched: Any) -> None:
    """Each author's rows are first summed by cell in `own`. Period or topic 0 is none."""
    authors, period, topic, posts, scored, positive, negative = tally
    count = 0
    for row in range(len(authors)):
        for at_period in range(1 + (period[row] > 0)):
            for at_topic in range(1 + (topic[row] > 0)):
                cell = touched[count] = at_period * period[row] * topics + at_topic * topic[row]
                count += own[cell, 0] == 0
                for at, value in enumerate((posts, scored, positive, negative)):
                    own[cell, at] += value[row]
        if row + 1 == len(authors) or authors[row + 1] != authors[row]:
            for cell in touched[:count]:
                _add(cube[cell], own[cell], chances, authors[row])
            count = 0


@inlined
def _add(by_region: Any, own: Any, chances: Any, author: int) -> None:
    """Add one author's sums in one cell, and clear them."""
    offsets, regions, values = chances
    unit, is_scored = MOOD_UNIT / max(own[1], 1), 1.0 * (own[1] > 0)
    up, down = own[2] * unit, own[3] * unit
    measures = (1.0 * own[0], 1.0, is_scored, up, down, up * up, down * down)
    for entry in range(offsets[author], offsets[author + 1]):
        sums, chance = by_region[regions[entry]], np.float64(values[entry])
        for at in range(7):
            sums[at] += chance * measures[at]
        sums[7] += chance * chance
        sums[8] += chance * chance * is_scored
    own[0] = own[1] = own[2] = own[3] = 0
