"""The table that `locate` gives: a row for each author or post, as finely as is sure enough."""

from dataclasses import dataclass

import polars as pl

from isogloss.errors import IsoglossError, check_choice
from isogloss.places.levels import LEVELS
from isogloss.tasks.locate.answers import back_off
from isogloss.tasks.locate.evidence import UNITS
from isogloss.tasks.locate.explain import evidence_column
from isogloss.tasks.locate.located import Located


@dataclass(frozen=True)
class Asking:
    unit: str
    min_confidence: float
    level: str

    def __post_init__(self) -> None:
        check_choice("--unit", self.unit, UNITS)
        check_choice("--level", self.level, LEVELS)
        if not 0 <= self.min_confidence <= 1:
            raise IsoglossError(
                f"--min-confidence {self.min_confidence}: out of range. Give 0 to 1."
            )

    def table(self, located: Located, answers: pl.DataFrame) -> pl.DataFrame:
        problem, posts = located.problem, located.problem.evidence.posts
        names = (
            posts.table.select("id", "author").collect()
            if self.unit == "post"
            else problem.evidence.authors.to_frame()
        )
        placed = back_off(answers, self.min_confidence, self.level, problem)
        ngrams = located.locator.ngrams(self.unit)
        reasons = evidence_column(answers, placed, problem, posts, ngrams)
        return names.hstack(placed).with_columns(reasons)
