"""The small learned scorer behind the profile reader and the mention finder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file


@dataclass(frozen=True)
class Network:
    """One hidden layer over numeric features, plus a weight for each `cue` of each `slot`.

    A cue is a word or a name. Only those that ten or more authors used have a weight.
    """

    layers: dict[str, NDArray[np.float32]]
    cues: pl.DataFrame  # slot, cue, weight

    @classmethod
    def read(cls, stem: Path) -> "Network":
        return cls(
            load_file(stem.with_suffix(".safetensors")),
            pl.read_parquet(stem.with_suffix(".parquet")),
        )

    def write(self, stem: Path) -> None:
        save_file(self.layers, stem.with_suffix(".safetensors"))
        self.cues.write_parquet(stem.with_suffix(".parquet"), compression_level=19)

    def score(self, features: NDArray[np.float32], cues: pl.DataFrame) -> NDArray[Any]:
        """Return log-odds, shape (items,), from features (features, items) and a cue per slot."""
        layers = self.layers
        hidden = layers["hidden"] @ features
        hidden += layers["hidden_bias"][:, None]
        scores = layers["output"] @ np.maximum(hidden, 0, out=hidden) + layers["direct"] @ features
        for slot in cues:
            known = self.cues.filter(slot=slot.name)
            scores += (
                slot.replace_strict(known["cue"], known["weight"], default=0.0)
                .fill_null(0)
                .to_numpy()
            )
        return np.asarray(scores + layers["bias"], dtype=np.float64)
