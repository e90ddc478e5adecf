"""A saved model: JSON settings with a format version, arrays in safetensors, and a card."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from isogloss.errors import IsoglossError
from isogloss.output import StrPath, staged_folder

FORMAT_VERSION = 1
SETTINGS, ARRAYS, CARD = "model.json", "arrays.safetensors", "README.md"


def check_replaceable(folder: StrPath) -> None:
    """Refuse a folder in which the card would replace some other README."""
    if Path(folder, CARD).exists() and not Path(folder, SETTINGS).exists():
        raise IsoglossError(
            f"{folder}: has a {CARD} that is not a model's. Choose another with -o."
        )


@dataclass(frozen=True)
class ModelFolder:
    task: str
    method: str
    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def part(self, name: str) -> dict[str, NDArray[Any]]:
        """Return the arrays stored as `name`.KEY, by KEY."""
        prefix = f"{name}."
        return {k.removeprefix(prefix): v for k, v in self.arrays.items() if k.startswith(prefix)}

    def save(self, folder: StrPath, card: str) -> None:
        header = {"format_version": FORMAT_VERSION, "task": self.task, "method": self.method}
        with staged_folder(folder) as scratch:
            text = json.dumps(header | {"settings": self.settings}, indent=2, ensure_ascii=False)
            (scratch / SETTINGS).write_text(text + "\n", encoding="utf-8")
            (scratch / ARRAYS).write_bytes(save({k: v.copy("C") for k, v in self.arrays.items()}))
            (scratch / CARD).write_text(card, encoding="utf-8")

    @classmethod
    def load(cls, folder: StrPath, task: str) -> "ModelFolder":
        folder = Path(folder)
        if not (folder / SETTINGS).is_file():
            raise IsoglossError(f"{folder}: no {SETTINGS} here. Give --model a model's folder.")
        try:
            saved = json.loads((folder / SETTINGS).read_bytes())
            if saved["format_version"] > FORMAT_VERSION:
                raise IsoglossError(
                    f"{folder}: saved in format {saved['format_version']}, and this release reads "
                    f"up to {FORMAT_VERSION}. Upgrade isogloss."
                )
            if saved["task"] != task:
                raise IsoglossError(f"{folder}: a {saved['task']} model. Give a {task} model.")
            return cls(task, saved["method"], saved["settings"], load_file(folder / ARRAYS))
        except (ValueError, KeyError, TypeError, OSError, SafetensorError) as error:
            raise IsoglossError(
                f"{folder}: the model is damaged ({error}). Copy or train it again."
            ) from error
