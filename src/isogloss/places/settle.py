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
    readings: pl.DataFrame, atlas: Atlas, *, authors: pl.Series | None = None
) -> pl.DataFrame:
    """Move each row's weight towards the countries and regions that other rows surely name.

    Pass a row per author, or give the number of `authors` behind each row. A row's total weight and
    the order of the readings do not change. Split rows have no vote, so a thousand profiles that
    say "Georgia" leave it as split as one does.
    """
    if readings.is_empty():
        return readings
    row, weight = readings["row"].to_numpy(), readings["weight"].to_numpy()
    voices = np.ones(len(row)) if authors is None else authors.to_numpy()[row]
    countries, regions = usual_shares(atlas)
    country, region = (
        _numbers(readings, countries, "country"),
        _numbers(readings, regions, "region"),
    )
    world = np.zeros(countries.height, dtype=np.int64)
    lift = np.ones(len(row))
    for area, usual, parent in (
        (country, countries["of_world"], world),
        (region, regions["of_country"], _numbers(regions, countries, "country")),
    ):
        known = area >= 0
        if known.any():
            lift[known] *= _lift(
                row[known], area[known], weight[known], voices[known], usual.to_numpy(), parent
            )
    lifted = weight * np.clip(lift, *_LIFTS)
    scale = np.bincount(row, weight) / np.maximum(np.bincount(row, lifted), 1e-300)
    return readings.with_columns(weight=lifted * scale[row])


def _numbers(table: pl.DataFrame, areas: pl.DataFrame, level: str) -> Array:
    numbers = table[level].cast(pl.Enum(areas[level]), strict=False).to_physical()
    return numbers.cast(pl.Int64).fill_null(-1).to_numpy()


def _lift(
    row: Array, area: Array, weight: Array, voices: Array, usual: Array, parent: Array
) -> Array:
    """Return how much more often than usual other authors name each area, within its parent."""

    def within_row(groups: Array, values: Array) -> Array:
        _, pair = np.unique(row.astype(np.int64) << 32 | groups, return_inverse=True)
        return np.bincount(pair, values)[pair]

    own = within_row(area, weight)
    vote = weight * (own >= _SURE)
    votes = np.bincount(area, vote * voices, len(usual))
    totals = np.bincount(parent, votes)
    prior = _prior_authors(votes[votes > 0], usual[votes > 0], totals[totals > 0])
    seen = votes[area] - own * (own >= _SURE) + prior * usual[area]
    expected = (totals[parent[area]] - within_row(parent[area], vote) + prior) * usual[area]
    return np.asarray((seen + _STRAY_VOTES) / (expected + _STRAY_VOTES))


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
