"""The Arabic dialects that each author, or each post, is written in."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.tasks.dialect import CLASSES

_STEPS = 2**20  # whole steps of a probability add up the same in any order
_DIALECTS = [name for name in CLASSES if name != "MSA"]


@dataclass(frozen=True)
class Dialects:
    """Only rows with an Arabic post are listed, in order."""

    steps: pl.DataFrame

    @classmethod
    def count(cls, chances: pl.DataFrame, rows: NDArray[np.int32]) -> "Dialects":
        """`chances` and `rows` describe a batch of posts; a null chance is not Arabic."""
        arabic = chances.with_columns(row=rows.astype(np.uint32)).drop_nulls()
        steps = arabic.with_columns((pl.col(CLASSES) * _STEPS).round().cast(pl.Int64), posts=1)
        votes = (pl.col(_DIALECTS) * (pl.col("MSA") < _STEPS / 2)).name.prefix("vote_")
        return cls.merge([cls(steps.with_columns(votes))])

    @classmethod
    def merge(cls, parts: Iterable["Dialects"]) -> "Dialects":
        return cls(pl.concat(part.steps for part in parts).group_by("row").sum().sort("row"))

    @property
    def sums(self) -> pl.DataFrame:
        """`row`, its Arabic `posts`, and for each class the sum of those posts' chances."""
        return self.steps.select("row", "posts", pl.col(CLASSES) / _STEPS)

    @property
    def votes(self) -> pl.DataFrame:
        """`row`, and each dialect's sum over the posts that are probably not MSA."""
        votes = {name: pl.col(f"vote_{name}") / _STEPS for name in _DIALECTS}
        return self.steps.select("row", **votes).filter(pl.sum_horizontal(_DIALECTS) > 0)
