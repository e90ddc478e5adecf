"""`isogloss.sentiment`: how each post feels."""

from collections.abc import Sequence
from typing import Unpack

import polars as pl

from isogloss.api.scoring import scored
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source
from isogloss.tasks.sentiment import SentimentScorer


def sentiment(
    input: Source,
    *,
    output: StrPath | None = None,
    method: str | None = None,
    model: StrPath | None = None,
    model_languages: Sequence[str] | str | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> pl.DataFrame:
    """Return `id`, `sentiment`, `p_negative`, `p_neutral` and `p_positive` for each post.

    All four values are null for a language that the model does not know. Nothing here is random.
    """
    scorer = SentimentScorer(model, method=method, languages=model_languages)
    with scored(input, output, scorer.score, **options) as table:
        return table.collect()
