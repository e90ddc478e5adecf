"""`isogloss.dialect`: which variety of Arabic each post is written in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

from isogloss.api.engine import Table, engine_for
from isogloss.api.rows import collecting, scored
from isogloss.cluster.session import Spark
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source
from isogloss.tasks.dialect import DialectScorer


@contextmanager
def dialect_rows(
    input: Source,
    *,
    output: StrPath | None = None,
    method: str | None = None,
    model: StrPath | None = None,
    min_confidence: float = 0.0,
    spark: "Spark | None" = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Iterator[Table]:
    """Return `id`, `dialect` and `confidence` for each post; both are null if it is not Arabic.

    `dialect` is also null below `min_confidence`. Nothing here is random.
    """
    with engine_for(spark, input) as engine:
        scorer = DialectScorer(engine.fetch(model), min_confidence, method=method)
        yield scored(engine, input, output, scorer.score, **options)


dialect = collecting(dialect_rows)
