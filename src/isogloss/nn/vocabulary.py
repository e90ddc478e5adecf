"""Numbering words for a network, and padding texts into batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from isogloss.nn.batches import Examples
from isogloss.nn.device import to_tensor
from isogloss.text.terms import shared_terms, word_terms
from isogloss.text.tokens import Tokens
from isogloss.text.word_index import WordIndex

PADDING, UNKNOWN = 0, 1
RESERVED = 2


@dataclass(frozen=True)
class Sequences:
    """Text `i` is the word numbers from `offsets[i]` to `offsets[i + 1]`."""

    words: NDArray[np.int64]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        sizes = np.concatenate([[0], *(part.sizes for part in parts)])
        return cls(np.concatenate([part.words for part in parts]), np.cumsum(sizes))

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def padded(self, rows: Examples, max_words: int) -> tuple[Tensor, Tensor]:
        """Return the first words, shape (rows, steps), and how many are real, shape (rows,).

        An empty text is one step of padding, so that every layer has something to read.
        """
        sizes = np.minimum(self.sizes[rows], max_words)
        steps = np.arange(max(sizes.max(), 1))
        present = steps < sizes[:, None]
        words = np.full(present.shape, PADDING, np.int64)
        words[present] = self.words[(self.offsets[rows, None] + steps)[present]]
        return to_tensor(words), to_tensor(np.maximum(sizes, 1))


class Vocabulary:
    """Words by their hashes. The first is numbered `RESERVED`, after padding and the unknown."""

    def __init__(self, hashes: NDArray[np.uint64]) -> None:
        self.hashes = hashes
        self._index = WordIndex(hashes)

    def __len__(self) -> int:
        return RESERVED + len(self.hashes)

    @classmethod
    def fit(cls, tokens: Tokens, authors: NDArray[np.int64], size: int) -> Self:
        """Keep the `size` words of the most authors, given the author of each text."""
        return cls(shared_terms(word_terms(tokens), authors[tokens.rows], size))

    def numbers(self, hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
        found = self._index.find(hashes).astype(np.int64)
        return np.where(found < 0, UNKNOWN, found + RESERVED)

    def encode(self, tokens: Tokens) -> Sequences:
        return Sequences(self.numbers(word_terms(tokens)), tokens.offsets)
