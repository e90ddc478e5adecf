"""Cutting numbered examples into batches."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

Examples = NDArray[np.int64]

_POOL = 50  # batches that are sorted together: enough to save the padding, and keep the shuffle


def cut(
    examples: Examples, size: int | None, lengths: NDArray[Any] | None = None
) -> list[Examples]:
    """Cut evenly, so that no batch is too small for statistics such as a covariance.

    Given each example's length, put like with like, so that little is spent on padding.
    """
    if lengths is not None:
        examples = examples[np.argsort(lengths[examples], kind="stable")]
    return np.array_split(examples, -(-len(examples) // size)) if size else [examples]


def shuffled(
    examples: Examples, size: int | None, lengths: NDArray[Any] | None = None
) -> list[Examples]:
    """Draw an epoch's batches from torch's generator."""
    if not size:
        return [examples]
    examples = examples[torch.randperm(len(examples)).tolist()]
    if lengths is None:
        return cut(examples, size)
    batches = [batch for pool in cut(examples, size * _POOL) for batch in cut(pool, size, lengths)]
    return [batches[number] for number in torch.randperm(len(batches)).tolist()]
