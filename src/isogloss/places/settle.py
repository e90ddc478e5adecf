"""Settling split readings by where a collection's other authors are."""

from math import lgamma

import numpy as np
import polars as pl

from isogloss.places.atlas import Atlas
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
    weight = pl.col("weight")
    countries, regions = usual_shares(atlas)
    table = (
        readings.select("row", "country", "region", "weight")
        .with_columns(authors=1 if authors is None else authors.gather(readings["row"]))
        .join(countries, on="country", how="left", maintain_order="left")
        .join(regions, on=["country", "region"], how="left", maintain_order="left")
        .with_columns(world=0, total=weight.sum().over("row"))
    )
    lift = _lift(table, "world", "country", "of_world") * _lift(
        table, "country", "region", "of_country"
    )
    lifted = table.with_columns(weight * lift.clip(*_LIFTS))
    settled = (weight / weight.sum().over("row") * pl.col("total")).fill_nan(0).round(9)
    return readings.with_columns(lifted.select(settled))


def _lift(table: pl.DataFrame, whole: str, part: str, usual: str) -> pl.Series:
    """Return how much more often than usual other authors name each reading's `part` of `whole`."""
    weight, share = pl.col("weight"), pl.col(usual)
    vote = weight * ((weight.sum().over("row", whole, part) >= _SURE) & share.is_not_null())
    votes = table.with_columns(own=vote, all=vote * pl.col("authors"))
    tally = votes.group_by(whole, part).agg(pl.col("all").sum().round(6), share.first())
    prior = _prior_authors(tally.filter(pl.col("all") > 0).sort(whole, part), whole, usual)

    def others(*area: str) -> pl.Expr:
        return (pl.col("all").sum().over(*area) - pl.col("own").sum().over("row", *area)).clip(0)

    seen = others(whole, part) + prior * share + _STRAY_VOTES
    expected = (others(whole) + prior) * share + _STRAY_VOTES
    return votes.select((seen / expected).fill_null(1)).to_series()


def _prior_authors(tally: pl.DataFrame, whole: str, usual: str) -> float:
    """Weigh each choice by its Dirichlet-multinomial likelihood: a local collection favours few."""
    totals = tally.group_by(whole, maintain_order=True).agg(pl.col("all").sum())["all"]
    fits = np.array(
        [
            sum(lgamma(prior) - lgamma(prior + total) for total in totals)
            + sum(
                lgamma(prior * share + votes) - lgamma(prior * share)
                for votes, share in tally.select("all", usual).rows()
            )
            for prior in _PRIOR_AUTHORS
        ]
    )
    return float(np.exp(np.average(np.log(_PRIOR_AUTHORS), weights=np.exp(fits - fits.max()))))
