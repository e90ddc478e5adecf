"""Folds and samples that depend on a key alone, and so agree across batches and machines."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import kernel
from isogloss.errors import IsoglossError


def check_seed(seed: int) -> None:
    if seed < 0:
        raise IsoglossError(f"--seed {seed}: is negative. Give 0 or more.")


def draws(keys: pl.Series, seed: int) -> NDArray[np.float64]:
    """Return a number in [0, 1) for each string, fixed by the string and the seed.

    polars' own hash is not used, because it may change between its releases.
    """
    ends = np.cumsum(keys.str.len_bytes().to_numpy(), dtype=np.int64)
    data = np.frombuffer(keys.str.join().cast(pl.Binary).item(), np.uint8)
    hashes: NDArray[np.uint64] = _hash(data, ends, np.uint64(int(seed) % 2**64))
    return (hashes >> np.uint64(11)) / 2.0**53


@kernel(inline="always")
def mix(value: np.uint64) -> np.uint64:
    """Spread a hash over all 64 bits (the SplitMix64 finaliser)."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def _hash(data: Any, ends: Any, seed: np.uint64) -> Any:
    hashes = np.empty(len(ends), np.uint64)
    start = 0
    for row in range(len(ends)):
        value = mix(seed + np.uint64(1))
        for i in range(start, ends[row]):
            value = mix(value ^ np.uint64(data[i]))
        hashes[row], start = value, ends[row]
    return hashes
