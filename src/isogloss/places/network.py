"""The small learned scorer behind the profile reader and the mention finder."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from isogloss.places.columns import Array

# Products this small stay on one thread. The matrix library's own would fight those of the batches.
_BLOCK_ITEMS = 32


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

    def score(self, features: NDArray[np.float32]) -> Array:
        """Return log-odds, shape (items,), from features (features, items). Add `cue_scores`."""
        layers, (width, items) = self.layers, features.shape
        weights = np.vstack([layers["hidden"], layers["direct"]])
        whole = items - items % _BLOCK_ITEMS
        blocks = features[:, :whole].reshape(width, -1, _BLOCK_ITEMS).transpose(1, 0, 2)
        scores = []
        for sums in (weights @ blocks, weights @ features[None, :, whole:]):
            hidden = sums[:, :-1]
            hidden += layers["hidden_bias"][:, None]
            scores.append(
                (layers["output"] @ np.maximum(hidden, 0, out=hidden) + sums[:, -1]).ravel()
            )
        return np.asarray(np.concatenate(scores) + layers["bias"], dtype=np.float64)

    def cue_scores(self, cues: pl.DataFrame) -> Array:
        """Return the summed weights of each row's cues. Each column is a slot."""
        scores = np.zeros(cues.height)
        for slot in cues:
            known, weights = self._slots[slot.name]
            scores += weights[
                slot.cast(known, strict=False).to_physical().fill_null(len(weights) - 1)
            ]
        return scores

    @cached_property
    def _slots(self) -> dict[str, tuple[pl.Enum, Array]]:
        return {
            slot: (pl.Enum(known["cue"]), np.append(known["weight"], 0))
            for (slot,), known in self.cues.partition_by("slot", as_dict=True).items()
        }
