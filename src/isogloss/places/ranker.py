"""Weighing the places that a string may name against each other, and against naming none."""

from functools import cache

import numpy as np
import polars as pl

from isogloss.places.atlas import DATA
from isogloss.places.candidates import Candidates, find_candidates
from isogloss.places.features import describe
from isogloss.places.network import Network
from isogloss.places.words import COMMA, EDGE

PROFILE_NETWORK = DATA / "profiles"
LEARNED_NAMES = DATA / "learned_names.parquet"


def rank_places(strings: pl.Series, floor: float) -> pl.DataFrame:
    """Return `row`, `place` and `weight` for weights of at least `floor`, likeliest first."""
    candidates = find_candidates(strings, learned_names())
    table = candidates.table.select("row", "place")
    if table.is_empty():
        return table.with_columns(weight=pl.lit(0.0))
    odds = np.exp(np.minimum(_network().score(describe(candidates), cues(candidates)), 60))
    row = table["row"].to_numpy()
    # Naming no place has odds of one.
    weights = odds / (1 + np.bincount(row, odds))[row]
    return (
        table.with_columns(weight=weights)
        .filter(weights >= floor / 4)
        .group_by("row", "place")
        .agg(pl.col("weight").sum())
        .filter(pl.col("weight") >= floor)
        .sort("row", -pl.col("weight"), "place")
    )


def cues(candidates: Candidates) -> pl.DataFrame:
    """Return each candidate's name, that name with its place, and the words on either side."""
    spans, table, word = candidates.spans, candidates.table, candidates.words["word"]
    around = spans.select(
        name="key",
        previous=pl.when(pl.col("before") < COMMA).then(word.shift(1).gather(spans["first"])),
        following=pl.when(pl.col("after") < EDGE).then(word.shift(-1).gather(spans["last"])),
    )
    return around[table["span"]].with_columns(
        table.select(reading=pl.format("{} {}", "key", "place"))
    )


@cache
def learned_names() -> pl.DataFrame:
    return pl.read_parquet(LEARNED_NAMES)


@cache
def _network() -> Network:
    return Network.read(PROFILE_NETWORK)
