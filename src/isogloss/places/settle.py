"""Settling split readings by where a collection's other authors are."""

from math import lgamma

import numpy as np
import polars as pl

from isogloss.places.atlas import Atlas
from isogloss.places.columns import Array
from isogloss.places.usage import usual_shares

_SURE = 0.9
# How many authors the world's usual spread may count as. The collection chooses among these.
_PRIOR_AUTHORS = np.array([2.0, 5.0, 15.0, 50.0, 150.0])
# One stray vote for a small place must not multiply its weight a hundredfold.
_STRAY_VOTES = 0.25
# No collection is so local that it overturns a reading that the text makes plain.
_LIFTS = (0.2, 25.0)


def settle(
    readings: pl.DataFrame,
    atlas: Atlas,
    *,
    authors: pl.Series | None = None,
    votes: tuple[Array, ...] | None = None,
) -> pl.DataFrame:
    """Move each row's weight towards the countries and regions that other rows surely name.

    Pass a row per author, or give the number of `authors` behind each row. A row's total weight and
    the order of the readings do not change. Split rows have no vote, so a thousand profiles that
    say "Georgia" leave it as split as one does. For a part of a collection, give the whole's
    `votes`, which add up over the parts' `area_votes`.
    """
    if readings.is_empty():
        return readings
    row, weight = readings["row"].to_numpy(), readings["weight"].to_numpy()
    lift = np.ones(len(row))
    for level, cast in zip(
        _levels(readings, atlas), votes or area_votes(readings, atlas, authors), strict=True
    ):
        if level.known.any():
            lift[level.known] *= _lift(level, cast)
    lifted = weight * np.clip(lift, *_LIFTS)
    scale = np.bincount(row, weight) / np.maximum(np.bincount(row, lifted), 1e-300)
    return readings.with_columns(weight=lifted * scale[row])


def area_votes(
    readings: pl.DataFrame, atlas: Atlas, authors: pl.Series | None = None
) -> tuple[Array, ...]:
    """Return how many authors surely name each country, and each region."""
    return tuple(
        np.bincount(
            level.area,
            level.vote if authors is None else level.vote * authors.to_numpy()[level.row],
            len(level.usual),
        )
        for level in _levels(readings, atlas)
    )


class _Level:
    """The readings that name a country, or those that name a region."""

    def __init__(self, readings: pl.DataFrame, area: Array, usual: Array, parent: Array) -> None:
        self.known, self.usual, self.parent = area >= 0, usual, parent
        self.area, self.row = area[self.known], readings["row"].to_numpy()[self.known]
        weight = readings["weight"].to_numpy()[self.known]
        self.own = self.within_row(self.area, weight)
        self.vote = weight * (self.own >= _SURE)

    def within_row(self, groups: Array, values: Array) -> Array:
        _, pair = np.unique(self.row.astype(np.int64) << 32 | groups, return_inverse=True)
        return np.bincount(pair, values)[pair]


def _levels(readings: pl.DataFrame, atlas: Atlas) -> list[_Level]:
    countries, regions = usual_shares(atlas)
    world = np.zeros(countries.height, dtype=np.int64)
    return [
        _Level(readings, _numbers(readings, areas, name), areas[usual].to_numpy(), parent)
        for name, areas, usual, parent in (
            ("country", countries, "of_world", world),
            ("region", regions, "of_country", _numbers(regions, countries, "country")),
        )
    ]


def _numbers(table: pl.DataFrame, areas: pl.DataFrame, level: str) -> Array:
    numbers = table[level].cast(pl.Enum(areas[level]), strict=False).to_physical()
    return numbers.cast(pl.Int64).fill_null(-1).to_numpy()


def _lift(level: _Level, votes: Array) -> Array:
    """Return how much more often than usual other authors name each area, within its parent."""
    area, usual, parent, own = level.area, level.usual, level.parent, level.own
    totals = np.bincount(parent, votes)
    prior = _prior_authors(votes[votes > 0], usual[votes > 0], totals[totals > 0])
    seen = np.maximum(votes[area] - own * (own >= _SURE), 0) + prior * usual[area]
    others = np.maximum(totals[parent[area]] - level.within_row(parent[area], level.vote), 0)
    return np.asarray((seen + _STRAY_VOTES) / ((others + prior) * usual[area] + _STRAY_VOTES))


def _prior_authors(votes: Array, usual: Array, totals: Array) -> float:
    """Weigh each choice by its Dirichlet-multinomial likelihood: a local collection favours few."""

    def log_rising(base: Array, steps: Array) -> float:
        return sum(map(lgamma, (base + steps).tolist())) - sum(map(lgamma, base.tolist()))

    fits = np.array(
        [
            log_rising(prior * usual, votes) - log_rising(np.full(len(totals), prior), totals)
            for prior in _PRIOR_AUTHORS
        ]
    )
    return float(np.exp(np.average(np.log(_PRIOR_AUTHORS), weights=np.exp(fits - fits.max()))))
