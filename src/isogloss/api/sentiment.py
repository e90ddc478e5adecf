"""`isogloss.sentiment`: how each post feels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Unpack

from isogloss.api.engine import Table, engine_for
from isogloss.api.rows import collecting, scored
from isogloss.cluster.session import Spark
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source
from isogloss.tasks.sentiment import SentimentScorer


@contextmanager
def sentiment_rows(
    input: Source,
    *,
    output: StrPath | None = None,
    method: str | None = None,
    model: StrPath | None = None,
    model_languages: Sequence[str] | str | None = None,
    spark: "Spark | None" = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Iterator[Table]:
    """Return `id`, `sentiment`, `p_negative`, `p_neutral` and `p_positive` for each post.

    All four values are null for a language that the model does not know. Nothing here is random.
    """
    with engine_for(spark, input) as engine:
        scorer = SentimentScorer(engine.fetch(model), method=method, languages=model_languages)
        yield scored(engine, input, output, scorer.score, **options)


sentiment = collecting(sentiment_rows)
