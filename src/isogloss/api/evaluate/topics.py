"""`isogloss.evaluate("topics", ...)`."""

from collections.abc import Sequence
from typing import Unpack

from isogloss.compare.evaluation import Evaluation
from isogloss.compare.splits import Split
from isogloss.compare.topics import TopicComparison
from isogloss.methods import Settings
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source, read_posts


def evaluate_topics(
    input: Source,
    *,
    seed: int,
    method: str | Sequence[str] | None = None,
    setting: Settings = None,
    model: StrPath | None = None,
    preset: str | None = None,
    topics: int | None = None,
    sweep: Settings = None,
    label_column: str | None = None,
    split: str = "author",
    split_column: str | None = None,
    **options: Unpack[ReadOptions],
) -> Evaluation:
    splitting = Split(split, split_column, seed)
    comparison = TopicComparison(
        method=method,
        setting=setting,
        model=model,
        preset=preset,
        topics=topics,
        sweep=sweep,
        label_column=label_column,
        seed=seed,
    )
    extra = [name for name in (label_column, split_column) if name]
    dates = split == "time" or any(e.kind.READS_DATES for e in comparison.entrants.values())
    with read_posts(input, extra=extra, dates=dates, **options) as collection:
        return comparison.run(collection.posts, splitting, collection.timezone)
