"""`isogloss.evaluate`: how well methods do on the user's own data."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Unpack

from isogloss.compare.evaluation import FILES, Evaluation
from isogloss.compare.locate import LocateComparison
from isogloss.compare.splits import Split
from isogloss.errors import check_choice
from isogloss.methods import Settings
from isogloss.output import StrPath, staged_folder
from isogloss.read import ReadOptions, Source, check_outputs, read_posts

TASKS = {"locate": LocateComparison}


def evaluate(
    task: str,
    input: Source,
    *,
    output: StrPath | None = None,
    method: str | Sequence[str] | None = None,
    setting: Settings = None,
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
    """Fit each method without the test authors' labels, and score it on them.

    With `output`, also write metrics.csv, and each figure with its table, in that folder.
    """
    check_choice("TASK", task, TASKS)
    for source in (input, labels):
        check_outputs(source, *(Path(output, name) for name in FILES if output))
    splitting = Split(split, split_column, seed)
    comparison = TASKS[task](
        method=method,
        setting=setting,
        model=model,
        labels=labels,
        unit=unit,
        signals=signals,
        regions=regions,
        sweep=sweep,
        seed=seed,
    )
    extra = [name for name in (label_column, split_column) if name]
    with staged_folder(output) if output else nullcontext() as folder:
        with read_posts(input, extra=extra, dates=split == "time", **options) as collection:
            evaluation = comparison.run(collection.posts, splitting, label_column)
        if folder:
            evaluation.write(folder)
    return evaluation
