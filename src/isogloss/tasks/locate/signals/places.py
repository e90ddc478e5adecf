"""Evidence from the places that an author names. It needs no labels."""

import polars as pl

from isogloss.tasks.locate.cells import Cells
from isogloss.tasks.locate.clues import Votes
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.signals import Scorer, Training


class PlaceMentions:
    def __init__(self, evidence: Evidence, cells: Cells) -> None:
        # Saying a place again adds less than saying it the first time.
        weight = pl.col("weight")
        damped = evidence.places.with_columns(weight / weight.clip(1) ** 0.25)
        is_town = pl.col("level") == "city"
        self.towns = cells.spread(damped.filter(is_town), len(evidence))
        self.areas = cells.spread(damped.filter(~is_town), len(evidence))

    def learn(self, training: Training) -> Scorer:
        return lambda rows: [Votes(self.towns[rows], 1.2), Votes(self.areas[rows], 0.8)]
