"""`isogloss.locate`: where each author, or each post, is."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Unpack

from isogloss.api.engine import Table, engine_for
from isogloss.api.rows import collecting
from isogloss.cluster.session import Spark
from isogloss.methods import Settings
from isogloss.output import StrPath
from isogloss.places.atlas import load_atlas
from isogloss.read import ReadOptions, Source
from isogloss.tasks.locate.accuracy import DEFAULT_CONFIDENCE
from isogloss.tasks.locate.asking import Asking


@contextmanager
def locate_rows(
    input: Source,
    *,
    output: StrPath | None = None,
    labels: Source | None = None,
    unit: str = "author",
    signals: str | Sequence[str] | None = None,
    min_confidence: float = DEFAULT_CONFIDENCE,
    level: str = "city",
    regions: StrPath | None = None,
    method: str | None = None,
    setting: Settings = None,
    preset: str | None = None,
    model: StrPath | None = None,
    recogniser: str = "gazetteer",
    spark: "Spark | None" = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Iterator[Table]:
    """Return `author`, the place columns and `evidence`, as finely as is sure enough."""
    asking = Asking(unit, min_confidence, level)
    with engine_for(spark, input) as engine:
        engine.check_outputs(input, output)
        engine.check_outputs(labels, output)
        locating = engine.locating(
            load_atlas(engine.fetch(regions)),
            method=method,
            setting=setting,
            preset=preset,
            model=model,
            signals=signals,
            labels=labels,
            recogniser=recogniser,
            seed=seed,
        )
        write = engine.table_output(output)
        table = engine.locate(engine.read(input, dates=False, **options), locating, asking)
        write(table)
        yield table


locate = collecting(locate_rows)
