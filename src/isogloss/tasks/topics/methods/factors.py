"""Groups of words that go together, found with no random start."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.tasks.topics.methods.base import Floats

_SPARE_DIRECTIONS = 20
_POWER_STEPS = 5
_ROTATION_STEPS = 50


def word_vectors(association: Floats, width: int) -> Floats:
    """The leading eigenvectors, scaled by the roots of their values; shape (words, width)."""
    # A word goes with itself as well as it goes with its closest companion.
    diagonal = association.max(axis=1, keepdims=True) + np.float32(1e-3)
    # Subspace iteration forgets its start, so any fixed one serves.
    shape = len(association), min(width + _SPARE_DIRECTIONS, len(association))
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_STEPS):
        for _ in range(2):
            basis = association @ basis + diagonal * basis
        basis = np.linalg.qr(basis)[0]
    values, rotation = np.linalg.eigh(basis.T @ (association @ basis + diagonal * basis))
    return np.asarray(basis @ rotation[:, -width:] * np.sqrt(values[-width:].clip(0)), np.float32)


def varimax(vectors: Floats) -> Floats:
    """Turn the axes until each has a few words far along it, and the rest near zero.

    Kaiser's (1958) rotation, which Rohe and Zeng (2023) show recovers topics. Shapes are alike.
    """
    turned = vectors
    for _ in range(_ROTATION_STEPS):
        squares = turned * turned
        left, _, right = np.linalg.svd(vectors.T @ (turned * (squares - squares.mean(axis=0))))
        turned = vectors @ (left @ right)
    return np.asarray(turned * np.sign((turned * turned * turned).sum(axis=0)), np.float32)


def unit_rows(rows: NDArray[Any]) -> Floats:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9), np.float32)
