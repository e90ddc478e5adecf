"""`isogloss.dialect`: which variety of Arabic each post is written in."""

from typing import Unpack

import polars as pl

from isogloss.api.scoring import scored
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source
from isogloss.tasks.dialect import DialectScorer


def dialect(
    input: Source,
    *,
    output: StrPath | None = None,
    method: str | None = None,
    model: StrPath | None = None,
    min_confidence: float = 0.0,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> pl.DataFrame:
    """Return `id`, `dialect` and `confidence` for each post; both are null if it is not Arabic.

    `dialect` is also null below `min_confidence`. Nothing here is random.
    """
    scorer = DialectScorer(model, min_confidence, method=method)
    with scored(input, output, scorer.score, **options) as table:
        return table.collect()
