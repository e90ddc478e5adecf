"""`isogloss.locate`: where each author, or each post, is."""

from collections.abc import Sequence
from typing import Unpack

import polars as pl

from isogloss.errors import IsoglossError, check_choice, warn
from isogloss.methods import Settings
from isogloss.output import StrPath, table_output
from isogloss.places.atlas import load_atlas
from isogloss.places.levels import LEVELS
from isogloss.read import ReadOptions, Source, check_outputs, read_posts
from isogloss.tasks.locate import UNTRAINED, Locating
from isogloss.tasks.locate.accuracy import DEFAULT_CONFIDENCE
from isogloss.tasks.locate.answers import back_off
from isogloss.tasks.locate.evidence import UNITS, collect_evidence
from isogloss.tasks.locate.explain import evidence_column


def locate(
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
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> pl.DataFrame:
    """Return `author`, the place columns and `evidence`, as finely as is sure enough."""
    check_choice("--unit", unit, UNITS)
    check_choice("--level", level, LEVELS)
    if not 0 <= min_confidence <= 1:
        raise IsoglossError(f"--min-confidence {min_confidence}: out of range. Give 0 to 1.")
    check_outputs(input, output)
    check_outputs(labels, output)
    atlas = load_atlas(regions)
    locating = Locating(
        atlas,
        method=method,
        setting=setting,
        preset=preset,
        model=model,
        signals=signals,
        labels=labels,
        recogniser=recogniser,
        seed=seed,
    )
    with table_output(output) as write, read_posts(input, dates=False, **options) as collection:
        posts = collection.posts
        evidence = collect_evidence(posts, atlas, locating.locator.ngrams(unit), unit, recogniser)
        located = locating.fit(evidence)
        names = (
            posts.table.select("id", "author").collect()
            if unit == "post"
            else evidence.authors.to_frame()
        )
        answers = located.answers()
        placed = back_off(answers, min_confidence, level, located.problem)
        reasons = evidence_column(
            answers, placed, located.problem, posts, locating.locator.ngrams(unit)
        )
        table = names.hstack(placed).with_columns(reasons)
        if not located.locator.trained:
            warn(UNTRAINED)
        write(table)
    return table
