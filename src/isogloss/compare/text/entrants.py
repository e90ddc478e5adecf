"""The classifiers to compare: methods with their settings, saved models, and the bundled one."""

from collections.abc import Collection, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from isogloss.classify import DEFAULT_METHOD, METHODS
from isogloss.classify.classifier import Classifier
from isogloss.classify.model import TextModel
from isogloss.classify.presets import PRESETS
from isogloss.classify.task import Scorer, TextTask
from isogloss.compare.evaluation import SAVED
from isogloss.compare.settings import refuse_unused
from isogloss.compare.text.sweep import swept_values
from isogloss.errors import IsoglossError, check_choice
from isogloss.methods import (
    Settings,
    checked_settings,
    default_settings,
    load_method,
    method_names,
    setting_pairs,
)
from isogloss.model_folder import SETTINGS
from isogloss.output import StrPath, local_path, staged_folder

BUNDLED = "bundled"
_ENCODER = "encoder"
_SEED = "seed"  # may be swept like a setting, to show the luck of training


def task_model(
    task: TextTask, method: str, setting: Settings, preset: str | None, seed: int
) -> TextModel:
    """Make a method with the user's settings, else the preset's, else those that suit the task."""
    paper = getattr(load_method(method, METHODS), "PAPER", {}) if preset else {}
    chosen = {**task.settings.get(method, {}), **paper, **dict(setting_pairs(setting))}
    return TextModel(method, chosen, preset, task.priors, seed)


def task_scorer(
    task: TextTask, model: StrPath | None, method: str | None, languages: Sequence[str] | str | None
) -> Scorer:
    return task.scorer(model, method=method, **({"languages": languages} if languages else {}))


def checkpoint_folder(folder: StrPath | None, methods: Collection[str]) -> Path | None:
    if folder is None:
        return None
    if not any(".networks." in METHODS[method] for method in methods):
        raise IsoglossError(
            f"--checkpoint {folder}: only the networks resume, and none is among the methods. "
            "Leave it out."
        )
    if (place := local_path(folder)).exists() and not place.is_dir():
        raise IsoglossError(f"--checkpoint {folder}: is a file. Give a folder.")
    try:
        with staged_folder(folder):
            return place
    except IsoglossError as error:
        raise IsoglossError(
            f"--checkpoint {folder}: cannot write in this folder. Choose another."
        ) from error


class Entrants:
    """The user's choices, checked before any long work."""

    def __init__(
        self,
        task: TextTask,
        *,
        method: str | Sequence[str] | None = None,
        setting: Settings = None,
        model: StrPath | None = None,
        model_languages: Sequence[str] | str | None = None,
        preset: str | None = None,
        sweep: Settings = None,
        checkpoint: StrPath | None = None,
        seed: int = 0,
    ) -> None:
        self.task, self.preset, self.seed = task, preset, seed
        self._settings = dict(setting_pairs(setting))
        self._steps = swept_values(sweep)
        names = method_names(method)
        self.by_default = not (names or model or self._settings or self._steps)
        names = names or ([] if model else [DEFAULT_METHOD, *[BUNDLED] * self.by_default])
        for name in names:
            check_choice("--method", name, [*METHODS, BUNDLED])
        if preset is not None:
            check_choice("--preset", preset, PRESETS)
        self.scorers: dict[str, Scorer] = {}
        if model and _ENCODER in names and not Path(model, SETTINGS).expanduser().exists():
            # As in the task's own command, the two together apply a published classifier.
            names.remove(_ENCODER)
            self.scorers[SAVED] = task_scorer(task, model, _ENCODER, model_languages)
        elif model or model_languages:
            self.scorers[SAVED] = task_scorer(task, model, None, model_languages)
        if BUNDLED in names:
            self.scorers[BUNDLED] = task.scorer(None)
        self._defaults = {
            name: default_settings(load_method(name, METHODS), Classifier)
            for name in names
            if name != BUNDLED
        }
        self._check_names()
        self.checkpoint = checkpoint_folder(checkpoint, self._defaults)
        # By name in the tables: the method, and the values of the swept settings.
        self.fits = {
            " ".join([name, *(f"{key}={value}" for key, value in swept.items())]): (name, swept)
            for name in self._defaults
            for swept in self._grid(name)
        }
        for name in self.fits:
            self.make(name)

    def make(self, name: str) -> TextModel:
        method, swept = self.fits[name]
        setting = {k: v for k, v in (self._settings | swept).items() if k in self._defaults[method]}
        return task_model(self.task, method, setting, self.preset, swept.get(_SEED, self.seed))

    def _check_names(self) -> None:
        swept = self._steps.keys() - ({_SEED} if self._defaults else set())
        refuse_unused("--setting", self._settings, self._defaults)
        refuse_unused("--sweep", swept, self._defaults)
        for name in self._settings.keys() & swept:
            raise IsoglossError(f"--sweep {name}: --setting also gives it. Give only one.")

    def _grid(self, method: str) -> list[dict[str, Any]]:
        defaults = self._defaults[method] | {_SEED: 0}
        steps = {name: values for name, values in self._steps.items() if name in defaults}
        return [
            checked_settings(defaults, dict(zip(steps, values, strict=True)), "--sweep")
            for values in product(*steps.values())
        ]
