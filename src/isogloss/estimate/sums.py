"""Add up authors, each weighted by the probability that they are in a region."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from isogloss.compiled import kernel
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
    levels = [[], ["period"], ["topic"], ["period", "topic"]]
    for keys in levels if topics else levels[:2]:
        period, topic = (
            pl.col(key) + 1 if key in keys else pl.lit(0) for key in ("period", "topic")
        )
        rows = (
            tally.with_columns(cell=(period * (topics + 1) + topic).cast(pl.Int32))
            .drop_nulls("cell")
            .group_by("cell", "author")
            .agg(pl.sum("posts", "scored", *MOODS))
            .sort("cell", "author")
        )
        means = [pl.col(mood) * MOOD_UNIT / pl.col("scored").clip(1) for mood in MOODS]
        values = rows.select(
            "posts",
            pl.lit(1.0).alias("authors"),
            pl.col("scored") > 0,
            *means,
            *((mean**2).name.suffix("_squares") for mean in means),
        )
        _add(
            cube,
            rows["cell"].to_numpy(),
            rows["author"].to_numpy(),
            values.cast(pl.Float64).to_numpy(order="c"),
            *parts(chances),
        )
    return Sums(*cube.reshape(periods + 1, topics + 1, -1, 9).transpose(3, 2, 0, 1))


@kernel
def _add(
    cube: Any, cells: Any, authors: Any, values: Any, offsets: Any, regions: Any, chances: Any
) -> None:
    for row in range(len(cells)):
        for entry in range(offsets[authors[row]], offsets[authors[row] + 1]):
            sums, chance = cube[cells[row], regions[entry]], np.float64(chances[entry])
            for i in range(7):
                sums[i] += chance * values[row, i]
            sums[7] += chance * chance
            sums[8] += chance * chance * values[row, 2]
