"""`evaluate sentiment` and `evaluate dialect`: compare methods, draw a sample, or score one."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from isogloss.api.by_task import refuse
from isogloss.classify.task import Scorer, TextTask
from isogloss.compare.evaluation import SAVED, Evaluation
from isogloss.compare.splits import Split
from isogloss.compare.text import compare_classifiers
from isogloss.compare.text.columns import first_rows, readable_twice
from isogloss.compare.text.entrants import BUNDLED, Entrants, task_scorer
from isogloss.compare.text.labels import LabelReader
from isogloss.compare.text.reading import read_examples
from isogloss.compare.text.review import draw_sample, is_sheet, score_sheet
from isogloss.errors import IsoglossError
from isogloss.methods import Settings, method_names
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source, read_posts, read_table
from isogloss.read.self_reading import SelfReading

MAX_SAMPLE = 10_000  # of each answer; a hundred answers then still fit in a spreadsheet


def evaluate_classifiers(
    input: Source,
    *,
    task: TextTask,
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
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Evaluation:
    fitting: dict[str, Any] = {
        "method": method,
        "setting": setting,
        "preset": preset,
        "sweep": sweep,
        "checkpoint": checkpoint,
    }
    comparing = _given(fitting, label_column=label_column, split=split, split_column=split_column)
    if task.own_classes:
        refuse(_given({}, model_languages=model_languages), f"to {task.name}")
    if sample is not None:
        refuse(comparing - {"method"} | _given({}, label_map=label_map), "with --sample")
        name, scorer = _sampled_model(task, model, method, model_languages)
        return _sample(input, name, scorer, sample, min_confidence or 0.0, seed, options)
    refuse(_given({}, min_confidence=min_confidence), "without --sample")
    reader, encoding = LabelReader(task, label_map), options.get("encoding")
    splitting = Split(split or "author", split_column, seed)
    entrants = Entrants(task, model=model, model_languages=model_languages, seed=seed, **fitting)
    with readable_twice(input) as source:
        if is_sheet(first_rows(source, encoding)):
            refuse(comparing | _given(options, model=model) - {"encoding"}, "to a review sheet")
            refuse({"spark"} if isinstance(source, SelfReading) else set(), "to a review sheet")
            return score_sheet(read_table(source, encoding=encoding), reader, seed)
        examples = read_examples(source, label_column, reader, splitting, preset, options)
    return compare_classifiers(entrants, examples, splitting)


def _sampled_model(
    task: TextTask,
    model: StrPath | None,
    method: str | Sequence[str] | None,
    languages: Sequence[str] | str | None,
) -> tuple[str, Scorer]:
    named = method_names(method)
    if len(named) > 1 or (model and BUNDLED in named):
        raise IsoglossError("--sample: draws from one model's answers. Name only one.")
    applied = next((name for name in named if name != BUNDLED), None)
    return SAVED if model else applied or BUNDLED, task_scorer(task, model, applied, languages)


def _sample(
    input: Source,
    name: str,
    scorer: Scorer,
    size: int,
    min_confidence: float,
    seed: int,
    options: ReadOptions,
) -> Evaluation:
    if not 1 <= size <= MAX_SAMPLE:
        raise IsoglossError(f"--sample {size}: out of range. Give from 1 to {MAX_SAMPLE:,}.")
    if not 0 <= min_confidence <= 1:
        raise IsoglossError(f"--min-confidence {min_confidence}: out of range. Give from 0 to 1.")
    with read_posts(input, dates=False, **options) as collection:
        return draw_sample(collection.posts, name, scorer, size, min_confidence, seed)


def _given(options: Mapping[str, Any], **more: Any) -> set[str]:
    return {name for name, value in {**options, **more}.items() if value is not None}
