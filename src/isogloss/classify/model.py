"""Any method, with its classes, settings and calibration: the thing that is saved and scored."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from isogloss.classify import DEFAULT_METHOD, METHODS
from isogloss.classify.classifier import Classifier, Floats, Training
from isogloss.classify.presets import PRESETS, stems, stems_text, tokenize_stems
from isogloss.errors import check_choice
from isogloss.methods import Settings, checked_settings, default_settings, load_method
from isogloss.model_folder import ModelFolder
from isogloss.stats.softmax import softmax
from isogloss.stats.splits import check_seed
from isogloss.stats.temperature import temperature_and_offsets
from isogloss.text.tokens import Tokens

PRIORS = ("dev", "equal")


def _without_folders(setting: Any) -> Any:
    """A model is handed on, so it names the files that it began from and not where they were."""
    is_path = isinstance(setting, str) and Path(setting).expanduser().exists()
    return (Path(setting).name or setting) if is_path else setting


class TextModel:
    """With `priors="dev"` the probabilities suit dev's mix of classes; with "equal", a collection
    in which each class is as common, so that the labelled sample's mix sets no prior."""

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        setting: Settings = None,
        preset: str | None = None,
        priors: str = "dev",
        seed: int = 0,
    ) -> None:
        check_seed(seed)
        check_choice("--priors", priors, PRIORS)
        if preset is not None:
            check_choice("--preset", preset, PRESETS)
        kind = load_method(method, METHODS)
        defaults = default_settings(kind, Classifier)
        paper = getattr(kind, "PAPER", {}) if preset else {}
        self.method, self.preset, self.priors, self.seed = method, preset, priors, seed
        # All are kept, so that a saved model does not change when a default does.
        self.settings: dict[str, Any] = defaults | paper | checked_settings(defaults, setting)
        self.classifier: Classifier = kind(seed=seed, **self.settings)
        self.classes: list[str] = []
        self.temperature = 1.0
        self.offsets: Floats = np.zeros(0, np.float32)

    def fit(self, training: Training) -> Self:
        self.classes = list(training.classes)
        train, dev = training.train, training.dev
        if stems_text(self.preset, self.classes):
            train, dev = (replace(part, tokenize=tokenize_stems) for part in (train, dev))
        self.classifier.fit(replace(training, train=train, dev=dev))
        self.settings = {name: _without_folders(value) for name, value in self.settings.items()}
        scores = self.classifier.scores(dev.tokens) if len(dev) else self._no_scores()
        # Methods learn train's mix of classes. Taking it out first leaves a small dev less to do.
        equal = self.priors == "equal"
        mix = np.log(np.bincount(train.labels, minlength=len(self.classes)) + 1, dtype=np.float32)
        level = (mix.mean() - mix) * equal
        self.temperature, offsets = temperature_and_offsets(
            scores + level, dev.labels, equal_priors=equal
        )
        self.offsets = offsets + level / np.float32(self.temperature)
        return self

    def probabilities(self, tokens: Tokens) -> Floats:
        """Return shape (texts, classes), in the order of `classes`. Threads may share this."""
        if not len(tokens):
            return self._no_scores()
        if stems_text(self.preset, self.classes):
            tokens = stems(tokens)
        scores = np.asarray(self.classifier.scores(tokens), np.float32)
        return softmax(scores / np.float32(self.temperature) + self.offsets)

    def _no_scores(self) -> Floats:
        return np.zeros((0, len(self.classes)), np.float32)

    def to_folder(self, task: str) -> ModelFolder:
        values, arrays = self.classifier.state()
        settings = {
            "classes": self.classes,
            "setting": self.settings,
            "preset": self.preset,
            "priors": self.priors,
            "seed": self.seed,
            "temperature": self.temperature,
            "offsets": self.offsets.tolist(),
            "learned": values,
        }
        return ModelFolder(task, self.method, settings, arrays)

    @classmethod
    def from_folder(cls, saved: ModelFolder) -> Self:
        check_choice("The model's method", saved.method, METHODS)
        settings = saved.settings
        made_with = {name: settings[name] for name in ("setting", "preset", "priors", "seed")}
        model = cls(saved.method, **made_with)
        model.classes, model.temperature = list(settings["classes"]), float(settings["temperature"])
        model.offsets = np.array(settings["offsets"], np.float32).reshape(len(model.classes))
        model.classifier = model.classifier.restore(settings["learned"], saved.arrays)
        return model
