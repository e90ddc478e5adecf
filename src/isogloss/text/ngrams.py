"""Hashed word and character n-grams of tokenised text."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from isogloss.compiled import kernel
from isogloss.stats.splits import mix
from isogloss.text.tokens import HASHTAG, LOWER, MENTION, NUMBER, WORD, Tokens

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # chains hashes; saved models depend on it
_MAX_LETTERS = 30  # of a token, for character n-grams


@dataclass(frozen=True)
class Ngrams:
    bits: int = 20
    pairs: bool = True
    shortest: int = 1  # character n-grams; there are none while `longest` is below `shortest`
    longest: int = 0
    hashtags_only: bool = False  # take character n-grams from hashtags alone
    names_only: bool = False  # take pairs only where both words have a capital

    @property
    def size(self) -> int:
        return 1 << self.bits

    def word_columns(self, tokens: Tokens) -> NDArray[np.int32]:
        """Return the column of each unmarked token, shape (tokens,)."""
        return ((tokens.hashes * MULTIPLIER) >> np.uint64(64 - self.bits)).astype(np.int32)

    def count(self, tokens: Tokens, marked: NDArray[np.bool_] | None = None) -> "csr_array":
        """Return counts, shape (texts, size), with repeats left as separate entries.

        All handles are one feature. A `marked` token, such as a negated one, hashes differently.
        """
        offsets, columns = _hash_ngrams(
            tokens.offsets,
            tokens.hashes,
            tokens.kinds,
            self.pairs & ((tokens.cases != LOWER) | (not self.names_only)),
            np.zeros(len(tokens.hashes), np.bool_) if marked is None else marked,
            tokens.starts,
            tokens.ends,
            tokens.characters,
            np.uint64(64 - self.bits),
            self.shortest,
            self.longest,
            HASHTAG if self.hashtags_only else WORD,
        )
        ones = np.ones(len(columns), np.float32)
        from scipy.sparse import csr_array  # slow to import, and scoring needs only MULTIPLIER

        return csr_array((ones, columns, offsets), shape=(len(tokens), self.size))


@kernel
def _hash_ngrams(
    offsets: Any,
    hashes: Any,
    kinds: Any,
    paired: Any,
    marked: Any,
    starts: Any,
    ends: Any,
    characters: Any,
    shift: np.uint64,
    shortest: int,
    longest: int,
    first_spelled_kind: int,
) -> tuple[Any, Any]:
    room = 2 * len(hashes)
    for token in range(len(hashes)):
        if first_spelled_kind <= kinds[token] <= HASHTAG:
            letters = min(ends[token] - starts[token], _MAX_LETTERS)
            room += (letters + 2) * max(longest - shortest + 1, 0)
    columns, row_ends = np.empty(room, np.int32), np.zeros(len(offsets), np.int32)
    padded = np.empty(_MAX_LETTERS + 2, np.uint64)
    count = 0
    for row in range(len(offsets) - 1):
        previous = np.uint64(0)
        for token in range(offsets[row], offsets[row + 1]):
            kind, mark = kinds[token], np.uint64(marked[token])
            word = mix(np.uint64(MENTION)) if kind == MENTION else hashes[token]
            columns[count] = ((word + mark) * MULTIPLIER) >> shift
            count += 1
            if paired[token] and (token == offsets[row] or paired[token - 1]):
                word = np.uint64(NUMBER) if kind == NUMBER else word
                columns[count] = mix(previous * MULTIPLIER + word) >> shift
                count += 1
            previous = word
            if longest < shortest or not first_spelled_kind <= kind <= HASHTAG:
                continue
            width = min(ends[token] - starts[token], _MAX_LETTERS) + 2
            for i in range(1, width - 1):
                padded[i] = characters[starts[token] + i - 1]
            padded[0] = padded[width - 1] = 1
            for i in range(width - shortest + 1):
                gram = mark
                for length in range(1, min(longest, width - i) + 1):
                    gram = (gram + padded[i + length - 1]) * MULTIPLIER
                    gram ^= gram >> np.uint64(32)
                    if length >= shortest:
                        columns[count] = (gram * MULTIPLIER) >> shift
                        count += 1
        row_ends[row + 1] = count
    return row_ends, columns[:count]
