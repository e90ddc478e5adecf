"""`isogloss.train`: fit a model and save it for `--model`. Each task has a file here."""

from collections.abc import Sequence
from typing import Any, Unpack

from isogloss.api.by_task import run_task
from isogloss.methods import Settings
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source

TASKS = {
    "locate": "isogloss.api.train.locate:train_locator",
    "sentiment": "isogloss.api.train.text:train_classifier",
    "dialect": "isogloss.api.train.text:train_classifier",
    "topics": "isogloss.api.topics:train_topics",
}


def train(
    task: str,
    input: Source,
    *,
    output: StrPath,
    method: str | None = None,
    setting: Settings = None,
    preset: str | None = None,
    label_column: str | None = None,
    label_map: Settings = None,
    split_column: str | None = None,
    checkpoint: StrPath | None = None,
    labels: Source | None = None,
    unit: str | None = None,
    signals: str | Sequence[str] | None = None,
    regions: StrPath | None = None,
    topics: int | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Save a model that identifies nobody in `output`, and return what it learned from and how
    well. `task` is locate, sentiment, dialect or topics; an option of another task is refused.
    """
    own = {
        "method": method,
        "setting": setting,
        "preset": preset,
        "label_column": label_column,
        "label_map": label_map,
        "split_column": split_column,
        "checkpoint": checkpoint,
        "labels": labels,
        "unit": unit,
        "signals": signals,
        "regions": regions,
        "topics": topics,
    }
    return dict(run_task(task, TASKS, input, own, output=output, seed=seed, **options))
