"""`evaluate locate`."""

from collections.abc import Sequence
from typing import Unpack

from isogloss.compare.evaluation import Evaluation
from isogloss.compare.locate import LocateComparison
from isogloss.compare.splits import Split
from isogloss.methods import Settings
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source, read_posts


def evaluate_locators(
    input: Source,
    *,
    method: str | Sequence[str] | None = None,
    setting: Settings = None,
    preset: str | None = None,
    model: StrPath | None = None,
    labels: Source | None = None,
    label_column: str | None = None,
    split: str = "author",
    split_column: str | None = None,
    unit: str = "author",
    signals: str | Sequence[str] | None = None,
    regions: StrPath | None = None,
    sweep: str | Sequence[str] | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Evaluation:
    """Fit each method without the test authors' labels, and score it on them."""
    splitting = Split(split, split_column, seed)
    comparison = LocateComparison(
        method=method,
        setting=setting,
        preset=preset,
        model=model,
        labels=labels,
        unit=unit,
        signals=signals,
        regions=regions,
        sweep=sweep,
        seed=seed,
    )
    extra = [name for name in (label_column, split_column) if name]
    with read_posts(input, extra=extra, dates=split == "time", **options) as collection:
        return comparison.run(collection.posts, splitting, label_column)
