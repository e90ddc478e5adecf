"""`isogloss.evaluate`: how well methods do on the user's own data. Each task has a file here."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Unpack

from isogloss.api.by_task import refuse, run_task
from isogloss.api.engine import spark_of
from isogloss.api.fitting import Local, made_local
from isogloss.cluster.session import Spark
from isogloss.compare.evaluation import FILES, Evaluation, staged_results
from isogloss.errors import check_choice
from isogloss.methods import Settings
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source
from isogloss.read.files.paths import input_files
from isogloss.stats.splits import check_seed

TASKS = {
    "locate": "isogloss.api.evaluate.locate:evaluate_locators",
    "sentiment": "isogloss.api.evaluate.text:evaluate_classifiers",
    "dialect": "isogloss.api.evaluate.text:evaluate_classifiers",
    "topics": "isogloss.api.evaluate.topics:evaluate_topics",
}


def evaluate(
    task: str,
    input: Source,
    *,
    output: StrPath | None = None,
    method: str | Sequence[str] | None = None,
    setting: Settings = None,
    model: StrPath | None = None,
    model_languages: Sequence[str] | str | None = None,
    preset: str | None = None,
    sweep: Settings = None,
    label_column: str | None = None,
    label_map: Settings = None,
    split: str | None = None,
    split_column: str | None = None,
    checkpoint: StrPath | None = None,
    sample: int | None = None,
    min_confidence: float | None = None,
    labels: Source | None = None,
    unit: str | None = None,
    signals: str | Sequence[str] | None = None,
    regions: StrPath | None = None,
    topics: int | None = None,
    spark: "Spark | None" = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Evaluation:
    """Score each method on what it was not shown. With `output`, also write metrics.csv, and each
    figure with its table, in that folder.

    `task` is locate, sentiment, dialect or topics; an option of another task is refused.
    With `spark`, the executors read the input and train any network, and paths may be addresses.
    """
    own = {
        "method": method,
        "setting": setting,
        "model": model,
        "model_languages": model_languages,
        "preset": preset,
        "sweep": sweep,
        "label_column": label_column,
        "label_map": label_map,
        "split": split,
        "split_column": split_column,
        "checkpoint": checkpoint,
        "sample": sample,
        "min_confidence": min_confidence,
        "labels": labels,
        "unit": unit,
        "signals": signals,
        "regions": regions,
        "topics": topics,
    }
    check_seed(seed)
    check_choice("TASK", task, TASKS)
    if sample is not None and spark_of(spark, input) is not None:
        refuse({"sample"}, "with --spark")
    with made_local(spark, Local(input, output, own), task, seed, FILES) as local:
        inputs, sheet = input_files(local.input, local.own["labels"]), sample is not None
        staging = staged_results(local.output, inputs, sheet=sheet) if output else nullcontext()
        with staging as folder:
            evaluation: Evaluation = run_task(
                task, TASKS, local.input, local.own, seed=seed, **options
            )
            if folder:
                evaluation.write(folder)
    return replace(evaluation, _inputs=inputs)
