"""`train sentiment` and `train dialect`."""

from pathlib import Path
from typing import Any, Unpack

from isogloss.classify import DEFAULT_METHOD
from isogloss.classify.task import TextTask
from isogloss.compare.splits import Split
from isogloss.compare.text.card import card, summarise
from isogloss.compare.text.columns import readable_twice
from isogloss.compare.text.entrants import checkpoint_folder, task_model
from isogloss.compare.text.examples import Examples
from isogloss.compare.text.labels import LabelReader
from isogloss.compare.text.reading import read_examples
from isogloss.errors import IsoglossError
from isogloss.methods import Settings
from isogloss.model_folder import ARRAYS, CARD, SETTINGS, check_replaceable
from isogloss.output import StrPath, staged_folder
from isogloss.privacy import MIN_AUTHORS
from isogloss.progress import stage
from isogloss.read import ReadOptions, Source, check_outputs
from isogloss.text.tokens import tokenize

_CHECKED_POSTS = 1000


def train_classifier(
    input: Source,
    *,
    task: TextTask,
    output: StrPath,
    method: str = DEFAULT_METHOD,
    setting: Settings = None,
    preset: str | None = None,
    label_column: str | None = None,
    label_map: Settings = None,
    split_column: str | None = None,
    checkpoint: StrPath | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Fit on train and calibrate on dev. Test posts, if any are marked, give the card's figures."""
    check_replaceable(output)
    check_outputs(input, *(Path(output, name) for name in (SETTINGS, ARRAYS, CARD)))
    model = task_model(task, method, setting, preset, seed)
    if (least := model.settings.get("min_authors", MIN_AUTHORS)) < MIN_AUTHORS:
        raise IsoglossError(
            f"--setting min_authors={least}: rare words may identify their authors, so a saved "
            f"model needs {MIN_AUTHORS} or more. Lower values are for `isogloss evaluate`."
        )
    resumed = checkpoint_folder(checkpoint, [method])
    reader, split = LabelReader(task, label_map), Split(column=split_column, seed=seed)
    with staged_folder(output) as folder:
        with readable_twice(input) as source:
            examples = read_examples(source, label_column, reader, split, preset, options)
        examples = examples.with_dev(seed)
        if obstacle := examples.obstacle():
            raise IsoglossError(obstacle)
        if task.own_classes:
            _check_language(task, examples)
        with stage("Training"):
            model.fit(examples.training(resumed))
        summary = summarise(task, model, examples)
        saved = model.to_folder(task.name)
        saved.settings["languages"] = summary["languages"]
        saved.save(folder, card(task, model, summary))
    return summary


def _check_language(task: TextTask, examples: Examples) -> None:
    """Refuse posts that the task's command would leave blank, whatever the model."""
    rows = examples.part("train")
    rows = rows.gather_every(rows.height // _CHECKED_POSTS + 1)
    if not task.scorer(None).chances(tokenize(rows["text"]), rows["lang"]).to_series().count():
        raise IsoglossError(
            f"`isogloss {task.name}` scores none of these posts, because of their language, so a "
            "model would never be used. Give posts in Arabic script."
        )
