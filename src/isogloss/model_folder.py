"""A saved model: JSON settings with a format version, arrays in safetensors, and a card."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from isogloss.errors import IsoglossError
from isogloss.output import StrPath, local_path, restore_interrupted, staged_folder

FORMAT_VERSION = 1
SETTINGS, ARRAYS, CARD = "model.json", "arrays.safetensors", "README.md"


def check_replaceable(folder: StrPath) -> None:
    """Refuse a folder in which the card would replace some other README."""
    place = local_path(folder)
    restore_interrupted(place)
    if (place / CARD).exists() and not (place / SETTINGS).exists():
        raise IsoglossError(
            f"{folder}: has a {CARD} that is not a model's. Choose another with -o."
        )


@dataclass(frozen=True)
class ModelFolder:
    task: str
    method: str
    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]
    source: str = field(default="--model", compare=False)  # what messages call it

    def part(self, name: str) -> dict[str, NDArray[Any]]:
        """Return the arrays stored as `name`.KEY, by KEY."""
        prefix = f"{name}."
        return {k.removeprefix(prefix): v for k, v in self.arrays.items() if k.startswith(prefix)}

    def restoring(self) -> AbstractContextManager[None]:
        """Around code that unpacks the model, so that it need not check what it takes."""
        return _naming_damage(self.source)

    def save(self, folder: StrPath, card: str) -> None:
        saved = {"format_version": FORMAT_VERSION, "task": self.task, "method": self.method}
        with staged_folder(folder) as scratch:
            (scratch / ARRAYS).write_bytes(save({k: v.copy("C") for k, v in self.arrays.items()}))
            settings = json.loads(json.dumps(self.settings))
            saved |= {"checksum": _checksum(self.method, settings, scratch), "settings": settings}
            text = json.dumps(saved, indent=2, ensure_ascii=False)
            (scratch / SETTINGS).write_text(text + "\n", encoding="utf-8")
            (scratch / CARD).write_text(card, encoding="utf-8")

    @classmethod
    def load(cls, folder: StrPath, task: str) -> "ModelFolder":
        place = local_path(folder)
        if not (place / SETTINGS).is_file():
            restore_interrupted(place)
        if not (place / SETTINGS).is_file():
            raise IsoglossError(f"{folder}: no {SETTINGS} here. Give --model a model's folder.")
        with _naming_damage(folder):
            saved = json.loads((place / SETTINGS).read_bytes())
            if saved["format_version"] > FORMAT_VERSION:
                raise IsoglossError(
                    f"{folder}: saved in format {saved['format_version']}, and this release reads "
                    f"up to {FORMAT_VERSION}. Upgrade isogloss."
                )
            if saved["task"] != task:
                raise IsoglossError(f"{folder}: a {saved['task']} model. Give a {task} model.")
            method, settings = str(saved["method"]), dict(saved["settings"])
            # The earliest models have none.
            if "checksum" in saved and saved["checksum"] != _checksum(method, settings, place):
                raise ValueError(f"{SETTINGS} or {ARRAYS} has changed since it was saved")
            return cls(task, method, settings, load_file(place / ARRAYS), str(folder))


def _checksum(method: str, settings: dict[str, Any], folder: Path) -> str:
    """The kernels check no bounds, so arrays must be the very ones that the settings describe."""
    with (folder / ARRAYS).open("rb") as arrays:
        digest = hashlib.file_digest(arrays, "sha256")
    digest.update(json.dumps([method, settings], sort_keys=True).encode())
    return digest.hexdigest()


@contextmanager
def _naming_damage(folder: StrPath) -> Iterator[None]:
    try:
        yield
    except (IsoglossError, MemoryError, Warning):
        raise
    except PermissionError as error:
        raise IsoglossError(f"{folder}: cannot be read. Check its permissions.") from error
    except Exception as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        cause = cause.partition("\n")[0][:120]
        raise IsoglossError(
            f"{folder}: the model is damaged ({cause}). Copy or train it again."
        ) from error
