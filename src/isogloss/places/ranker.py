"""Weighing the places that a string may name against each other, and against naming none."""

from functools import cache

import numpy as np
import polars as pl

from isogloss.places.atlas import DATA
from isogloss.places.candidates import Candidates, find_candidates
from isogloss.places.features import describe
from isogloss.places.gazetteer import Gazetteer, bundled_gazetteer
from isogloss.places.network import Network
from isogloss.places.words import COMMA, EDGE

PROFILE_NETWORK = DATA / "profiles"


class Ranker:
    def __init__(self, gazetteer: Gazetteer, network: Network) -> None:
        self._gazetteer = gazetteer
        self._network = network

    def rank(self, strings: pl.Series, floor: float) -> pl.DataFrame:
        """Return `row`, `place` and `weight` for weights of at least `floor`, likeliest first."""
        candidates = find_candidates(strings, self._gazetteer)
        table, network = candidates.table, self._network
        found = pl.DataFrame({"row": table["row"], "place": table["place"]})
        if found.is_empty():
            return found.with_columns(weight=pl.lit(0.0))
        scores = network.score(describe(candidates)) + network.cue_scores(place_cues(candidates))
        scores += network.cue_scores(span_cues(candidates))[table["span"]]
        odds = np.exp(np.minimum(scores, 60))
        # Naming no place has odds of one.
        weights = odds / (1 + np.bincount(table["row"], odds))[table["row"]]
        return (
            found.with_columns(weight=weights)
            .filter(weights >= floor / 4)
            .group_by("row", "place")
            .agg(pl.col("weight").sum().round(12))
            .filter(pl.col("weight") >= floor)
            .sort("row", -pl.col("weight"), "place")
        )


@cache
def profile_ranker() -> Ranker:
    return Ranker(bundled_gazetteer(), Network.read(PROFILE_NETWORK))


def span_cues(candidates: Candidates) -> pl.DataFrame:
    """Return each span's name and the words on either side of it."""
    spans, words = candidates.spans, candidates.words
    return pl.select(
        name=candidates.keys,
        previous=pl.when(pl.Series(spans["before"] < COMMA)).then(
            words.shift(1).gather(spans["first"])
        ),
        following=pl.when(pl.Series(spans["after"] < EDGE)).then(
            words.shift(-1).gather(spans["last"])
        ),
    )


def place_cues(candidates: Candidates) -> pl.DataFrame:
    """Return each candidate's place and how it is named, as "LA" and "Los Angeles" differ."""
    table = candidates.table
    return pl.DataFrame({"reading": table["place"] * 10 + table["source"]}).cast(pl.String)
