"""What alerts watch, on scales where chance has a known size. Each author counts once a period."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.estimate.crowd import Crowd
from isogloss.estimate.tally import MOOD_UNIT
from isogloss.stats.sparse import from_entries, with_values

Cube = NDArray[np.float64]  # (periods, regions, topics); region 0 is everyone


@dataclass(frozen=True)
class Levels:
    """Higher is more alarming. NaN is a period with nobody to measure."""

    own: Cube
    rest: Cube  # of everyone outside the region; 0 for everyone
    variance: Cube  # of `own` less `rest`, from the sampling of authors
    counts: bool  # whether these are logarithms of counts


def measure_levels(crowd: Crowd, periods: int, topics: int) -> dict[str, Levels]:
    """The tallies have a numbered `period`, and the chances 1 in column 0."""
    sums = crowd.total(lambda part: _Counter(part.chances, periods).count(part.tally, topics))
    levels = {"mood_drop": _means(*sums["gloom"], *sums["scored"])}
    levels["volume_surge"] = _volume(*sums["active"])
    if topics:
        levels["topic_surge"] = _means(*sums["attention"], *sums["active"], sparse=True)
    return levels


class _Counter:
    def __init__(self, chances: csr_array, periods: int) -> None:
        self._chances, self._periods = chances, periods
        self._squared = with_values(chances, chances.data**2)

    def count(self, tally: pl.DataFrame, topics: int) -> dict[str, tuple[Cube, Cube]]:
        authors = tally.group_by("period", "author").agg(
            pl.sum("posts", "scored", "positive", "negative")
        )
        scored = authors.filter(pl.col("scored") > 0)
        # Each author's negative less positive, moved to run from 0 to 1.
        net = (pl.col("negative") - pl.col("positive")) * MOOD_UNIT / pl.col("scored")
        sums = {
            "active": self._crowd(authors),
            "scored": self._crowd(scored),
            "gloom": self._values(scored.with_columns(value=(1 + net) / 2)),
        }
        if topics:
            # The share of each author's posts on each topic does not grow when people merely post
            # more, as the share of authors who touch a topic does.
            attention = (
                tally.drop_nulls("topic")
                .group_by("period", "author", "topic")
                .agg(on_topic=pl.sum("posts"))
                .join(authors.select("period", "author", "posts"), on=["period", "author"])
                .with_columns(value=pl.col("on_topic") / pl.col("posts"))
            )
            sums["attention"] = self._values(attention, topics)
        return sums

    def _crowd(self, rows: pl.DataFrame) -> tuple[Cube, Cube]:
        present = self._by_cell(rows.with_columns(value=1.0))
        return self._add(present, self._chances), self._add(present, self._squared)

    def _values(self, rows: pl.DataFrame, topics: int = 0) -> tuple[Cube, Cube]:
        values = self._by_cell(rows, topics)
        return self._add(values, self._chances), self._add(values.power(2), self._chances)

    def _by_cell(self, rows: pl.DataFrame, topics: int = 0) -> csr_array:
        cell = rows["period"] * topics + rows["topic"] if topics else rows["period"]
        shape = (self._periods * max(topics, 1), self._chances.shape[0])
        return from_entries(cell, rows["author"], rows["value"].to_numpy(), shape)

    def _add(self, values: csr_array, weights: csr_array) -> Cube:
        # In single precision, a sum over millions of authors would drift.
        sums: Cube = (values.astype(np.float64) @ weights).toarray()
        return sums.reshape(self._periods, -1, weights.shape[1]).swapaxes(1, 2)


def _volume(size: Cube, squares: Cube) -> Levels:
    # Half an author keeps the logarithm of an empty period finite.
    own, rest = np.log(size + 0.5), np.log(_others(size) + 0.5)
    variance = np.where(size < 1, 1.0, _contrast_variance(size, squares))
    return _levels(own, rest, variance, counts=True)


def _means(
    total: Cube, total_squares: Cube, size: Cube, squares: Cube, *, sparse: bool = False
) -> Levels:
    mean, rest = (
        np.clip(top / np.where(bottom < 1, np.nan, bottom), 0, 1)
        for top, bottom in ((total, size), (_others(total), _others(size)))
    )
    # Authors' means vary less than coin tosses do, or more once they are corrected with the
    # user's labels. A few tosses are added for small regions.
    tosses = np.nansum(size * mean * (1 - mean), axis=0)
    spread = np.maximum(1 - (total - total_squares).sum(axis=0) / (tosses + 2), 0.01)
    if sparse:
        # Anscombe's 3/8: without it, thin periods in which a topic is absent read too low.
        extra = 3 / 8 * squares / np.maximum(size, 1)
        mean = (mean * size + extra) / (size + 2 * extra + 1e-9)
    variance = spread / 4 * _contrast_variance(size, squares)
    return _levels(np.arcsin(np.sqrt(mean)), np.arcsin(np.sqrt(rest)), variance)


def _others(sums: Cube) -> Cube:
    return np.maximum(sums[:, :1] - sums, 0)


def _contrast_variance(size: Cube, squares: Cube) -> Cube:
    """The variance of a region's weighted mean less the others', for authors of variance 1."""
    everyone, inside, outside = (np.maximum(n, 0.5) for n in (size[:, :1], size, _others(size)))
    variance = np.maximum(squares - size**2 / everyone, 1e-3) * (everyone / inside / outside) ** 2
    variance[:, 0] = 1 / everyone[:, 0]
    return variance


def _levels(own: Cube, rest: Cube, variance: Cube, *, counts: bool = False) -> Levels:
    rest[:, 0] = 0
    return Levels(own, rest, variance, counts)
