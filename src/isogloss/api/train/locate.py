"""`train locate`."""

from collections.abc import Sequence
from typing import Any, Unpack

import polars as pl

from isogloss.compare.splits import check_some_train, without_tested
from isogloss.errors import check_choice
from isogloss.methods import Settings
from isogloss.model_folder import check_replaceable
from isogloss.output import StrPath, staged_folder
from isogloss.places.atlas import load_atlas
from isogloss.read import ReadOptions, Source, read_posts
from isogloss.read.self_reading import SelfReading
from isogloss.tasks.locate import Locating
from isogloss.tasks.locate.evidence import UNITS
from isogloss.tasks.locate.labels import ColumnLabels
from isogloss.tasks.locate.saving import save_locator


def train_locator(
    input: Source,
    *,
    output: StrPath,
    method: str | None = None,
    setting: Settings = None,
    preset: str | None = None,
    labels: Source | None = None,
    label_column: str | None = None,
    split_column: str | None = None,
    unit: str = "author",
    signals: str | Sequence[str] | None = None,
    regions: StrPath | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Save a model that identifies nobody in `output`, and return its labels and accuracy.

    With `split_column`, authors who have a post marked `test` are left out altogether.
    """
    check_choice("--unit", unit, UNITS)
    check_replaceable(output)
    atlas = load_atlas(regions)
    locating = Locating(
        atlas,
        method=method,
        setting=setting,
        preset=preset,
        signals=signals,
        labels=labels,
        shareable=True,
        seed=seed,
    )
    extra = [name for name in (label_column, split_column) if name]
    if isinstance(input, SelfReading):
        return _on_spark(input, locating, output, unit, label_column, split_column, options)
    with (
        staged_folder(output) as folder,
        read_posts(input, extra=extra, dates=False, **options) as collection,
    ):
        posts = collection.posts
        if split_column:
            posts, tested = without_tested(posts, split_column)
            check_some_train(posts.count, split_column)
            if locating.labels is not None:
                locating.labels = locating.labels.remove(pl.col("author").is_in(tested.implode()))
        column = ColumnLabels(posts, label_column, unit, atlas)
        locating.labels = column.beside(locating.labels)
        located = locating.fit(column.tagging(locating.evidence(posts, unit)))
        return save_locator(located, located.summary(), folder)


def _on_spark(
    input: Any,
    locating: Locating,
    output: StrPath,
    unit: str,
    label_column: str | None,
    split_column: str | None,
    options: ReadOptions,
) -> dict[str, Any]:
    """The locator counts over every author, so it takes the whole input rather than a sample."""
    from isogloss.cluster.batch import answering
    from isogloss.cluster.batch.locating import check_method

    check_method(locating.method)
    extra = [name for name in (label_column, split_column) if name]
    with staged_folder(output) as folder:
        collection = input.engine.read(input.source, extra=extra, dates=False, **options)
        return answering.train_locator(
            collection, locating, folder, unit, label_column, split_column
        )
