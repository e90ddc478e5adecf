"""`isogloss.train`: fit a model and save it for `--model`. Each task has a file here."""

from collections.abc import Sequence
from typing import Any, Unpack

from isogloss.api.by_task import run_task
from isogloss.api.fitting import Local, made_local
from isogloss.cluster.session import Spark
from isogloss.errors import check_choice
from isogloss.methods import Settings
from isogloss.model_folder import ARRAYS, CARD, SETTINGS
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
    spark: "Spark | None" = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Save a model that identifies nobody in `output`, and return what it learned from and how
    well. `task` is locate, sentiment, dialect or topics; an option of another task is refused.

    With `spark`, the executors read the input and train any network, and paths may be addresses.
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
    check_choice("TASK", task, TASKS)
    files = (SETTINGS, ARRAYS, CARD)
    with made_local(spark, Local(input, output, own), task, seed, files) as local:
        shared = {"output": local.output, "seed": seed, **options}
        return dict(run_task(task, TASKS, local.input, local.own, **shared))
