"""Keeping finished stages in the checkpoint folder, for any later run that needs the same."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from torch import nn

from isogloss.classify.networks.fitting import load_weights, weights_of
from isogloss.errors import IsoglossError
from isogloss.output import staged_file

Arrays = dict[str, NDArray[Any]]


def kept_file(folder: str, stage: str, *inputs: Any) -> Path | None:
    """Name the file after all that shapes the stage, so that no other run takes it up."""
    if not folder:
        return None
    digest = hashlib.sha256()
    for part in inputs:
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return Path(folder, f"{stage}-{digest.hexdigest()[:16]}.safetensors").expanduser()


def kept(path: Path | None, compute: Callable[[], Arrays]) -> Arrays:
    if path is None:
        return compute()
    if not path.exists():
        with staged_file(path) as staged:
            staged.write_bytes(save({name: array.copy("C") for name, array in compute().items()}))
    try:
        return load_file(path)
    except (SafetensorError, OSError) as error:
        raise IsoglossError(f"{path}: damaged. Remove it to train that stage again.") from error


def kept_weights(path: Path | None, network: nn.Module, learn: Callable[[], None]) -> None:
    def compute() -> Arrays:
        learn()
        return weights_of(network)

    load_weights(network, kept(path, compute))


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}
