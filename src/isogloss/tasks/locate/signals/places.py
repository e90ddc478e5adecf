"""Evidence from the places that an author names. It needs no labels."""

import polars as pl

from isogloss.tasks.locate.problem import Problem, Rows
from isogloss.tasks.locate.signals.clues import Clue, Votes

_RARE = 0.001  # of rows; everyone talks of the big cities, but only locals of a suburb


class PlaceMentions:
    def __init__(self, problem: Problem) -> None:
        cells, rows = problem.cells, len(problem.evidence)
        weight, is_town = pl.col("weight"), pl.col("level") == "city"
        # Saying a place again adds less than saying it the first time.
        damped = problem.evidence.places.with_columns(weight / weight.clip(1) ** 0.25)
        fame = pl.col("namers").fill_null(0)
        towns = damped.filter(is_town).join(
            problem.fame, on="town", how="left", maintain_order="left"
        )
        self.towns = cells.spread(towns, rows)
        self.rare_towns = cells.spread(towns.with_columns(weight * _RARE / (_RARE + fame)), rows)
        self.areas = cells.spread(damped.filter(~is_town), rows)

    def clues(self, rows: Rows) -> list[Clue]:
        return [
            Votes(self.towns[rows], 0.8),
            Votes(self.rare_towns[rows], 0.2),
            Votes(self.areas[rows], 0.6),
        ]
