"""The model that `--method` and `--model` name, for a command that applies one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.classify import DEFAULT_METHOD, METHODS
from isogloss.classify.classifier import Floats
from isogloss.classify.model import TextModel
from isogloss.classify.phrases import PhraseNetwork, WithPhrases
from isogloss.errors import IsoglossError, check_choice
from isogloss.methods import load_method
from isogloss.model_folder import SETTINGS, ModelFolder
from isogloss.output import StrPath
from isogloss.text.tokens import Tokens, tokenize

_PRETRAINED = {"encoder": "isogloss.classify.networks.pretrained:PretrainedClassifier"}


class Predictor(Protocol):
    @property
    def classes(self) -> list[str]: ...

    def probabilities(self, tokens: Tokens) -> Floats: ...


@dataclass(frozen=True)
class Chosen:
    model: Predictor
    languages: list[str]  # empty if the model does not say

    def fill(
        self, table: Floats, classes: Sequence[str], tokens: Tokens, wanted: NDArray[np.bool_]
    ) -> None:
        """Write the wanted texts' chances in `table`, which has a row for each of `classes`."""
        chances = self.model.probabilities(tokens.only(wanted))
        for name, column in zip(self.model.classes, chances.T, strict=True):
            table[classes.index(name), wanted] = column


def choose_model(
    task: str, method: str | None, model: StrPath | None, known: Sequence[str] | None
) -> Chosen | None:
    """Return None for the bundled model. `known` limits the classes of someone else's model."""
    check_choice("--method", method or DEFAULT_METHOD, METHODS)
    if model is None:
        if method in (None, DEFAULT_METHOD):
            return None
        published = " or a fine-tuned Hugging Face classifier" if method == "encoder" else ""
        raise IsoglossError(
            f"--method {method}: has no bundled model. Give --model a folder from "
            f"`isogloss train {task} --method {method}`{published}."
        )
    is_ours = Path(model, SETTINGS).expanduser().exists()
    if method == "encoder" and not is_ours:
        return Chosen(load_method(method, _PRETRAINED)(str(model), known), [])
    if Path(model, "config.json").expanduser().exists() and not is_ours:
        raise IsoglossError(f"{model}: is a Hugging Face model. Add --method encoder.")
    saved = ModelFolder.load(model, task)
    if method not in (None, saved.method):
        raise IsoglossError(
            f"--method {method}: {model} was trained with {saved.method}. Leave --method out."
        )
    chosen = _restored(saved)
    with saved.restoring():  # a trial, so that whatever it lacks is known before the posts are read
        chosen.model.probabilities(tokenize(pl.Series(["a trial"])))
    return chosen


@cache
def bundled_model(task: str, folder: Path) -> Chosen:
    return _restored(ModelFolder.load(folder, task))


def _restored(saved: ModelFolder) -> Chosen:
    with saved.restoring():
        model, languages = TextModel.from_folder(saved), list(saved.settings.get("languages", []))
        if arrays := saved.part("phrases"):
            share = saved.settings["share_beside_phrases"]
            return Chosen(WithPhrases(model, PhraseNetwork(**arrays), share), languages)
    return Chosen(model, languages)


def as_frame(table: Floats, classes: Sequence[str], scored: NDArray[np.bool_]) -> pl.DataFrame:
    """Return a column for each row of `table`, null where a text was not scored."""
    frame = pl.DataFrame(dict(zip(classes, table, strict=True)))
    return frame.select(pl.when(pl.lit(scored)).then(pl.all()).name.keep())


def likeliest(chances: pl.DataFrame) -> pl.Series:
    """Return the name of each row's greatest column; null for a null row."""
    best = pl.Series(chances.columns).gather(chances.to_numpy().argmax(axis=1))
    return pl.select(pl.when(chances.to_series().is_not_null()).then(best)).to_series()
