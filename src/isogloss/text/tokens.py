"""The one tokeniser: a column of text in, flat arrays of hashed tokens out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import kernel
from isogloss.text.characters import character_table
from isogloss.text.token_scan import (
    CAPITALS,
    EMOJI,
    HASHTAG,
    LOWER,
    MENTION,
    NUMBER,
    PUNCTUATION,
    TITLE,
    URL,
    WORD,
    scan_tokens,
)
from isogloss.text.utf8 import code_points, strings

__all__ = [
    "CAPITALS",
    "EMOJI",
    "HASHTAG",
    "LOWER",
    "MENTION",
    "NUMBER",
    "PUNCTUATION",
    "TITLE",
    "URL",
    "WORD",
    "Tokens",
    "hash_words",
    "tokenize",
]


@dataclass(frozen=True)
class Tokens:
    """The tokens of a batch of texts. Text `i` owns tokens `offsets[i]` to `offsets[i + 1]`.

    A hash is of the folded spelling, without apostrophes or a leading # or @, and with runs of one
    letter cut to two. Scripts written without spaces give overlapping pairs of characters.
    Saved models hold these hashes, so they must not change.
    """

    texts: pl.Series
    offsets: NDArray[np.int64]  # (texts + 1,)
    hashes: NDArray[np.uint64]  # (tokens,)
    kinds: NDArray[np.uint8]  # (tokens,) WORD, HASHTAG, ...
    cases: NDArray[np.uint8]  # (tokens,) LOWER, TITLE or CAPITALS
    starts: NDArray[np.int32]  # (tokens,) positions in `characters`, after any # or @
    ends: NDArray[np.int32]
    characters: NDArray[np.uint32]  # the folded code points of all texts, end to end
    written: NDArray[np.uint32]  # the same, as they were written
    text_starts: NDArray[np.int64]  # (texts + 1,) positions in `characters`

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """The text that each token belongs to, shape (tokens,)."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def counts(self, marked: NDArray[np.bool_]) -> NDArray[np.int32]:
        """Return how many of each text's tokens are marked, shape (texts,)."""
        return _count(self.offsets, marked)  # type: ignore[no-any-return]

    def only(self, wanted: NDArray[np.bool_]) -> "Tokens":
        """Return the wanted texts, for a classifier. `characters` still holds the others'."""
        if wanted.all():
            return self
        sizes = np.diff(self.offsets)
        kept, by_token = np.repeat(wanted, sizes), ("hashes", "kinds", "cases", "starts", "ends")
        return replace(
            self,
            texts=self.texts.filter(wanted),
            offsets=np.r_[0, sizes[wanted].cumsum()],
            text_starts=self.text_starts[np.r_[wanted, True]],
            **{name: getattr(self, name)[kept] for name in by_token},
        )

    def spellings(self, tokens: NDArray[Any], lengths: NDArray[Any] | int = 1) -> pl.Series:
        """Return the given tokens, or runs of tokens that start there, as they were written."""
        return strings(self.written, self.starts[tokens], self.ends[tokens + lengths - 1])

    def slices(self, rows: pl.Series, starts: pl.Series, ends: pl.Series) -> pl.Series:
        """Return the characters from `starts` to `ends` of each of these texts."""
        firsts = self.text_starts[rows.to_numpy()]
        return strings(self.written, firsts + starts.to_numpy(), firsts + ends.to_numpy())


def tokenize(texts: pl.Series) -> Tokens:
    texts = texts.fill_null("")
    text_starts = np.zeros(len(texts) + 1, dtype=np.int64)
    np.cumsum(texts.str.len_chars().to_numpy(), out=text_starts[1:])
    written, offsets = code_points(texts), np.zeros_like(text_starts)
    # Room for a token per character; pages that are never written cost no memory.
    types: Any = np.uint32, np.uint8, np.uint64, np.uint8, np.uint8, np.int32, np.int32
    folded, _, *columns = out = tuple(np.empty(len(written), kind) for kind in types)
    scan_tokens(written, text_starts, character_table(), offsets, out)
    hashes, kinds, cases, starts, ends = (column[: offsets[-1]] for column in columns)
    return Tokens(texts, offsets, hashes, kinds, cases, starts, ends, folded, written, text_starts)


def hash_words(words: list[str]) -> NDArray[np.uint64]:
    """Return the hash of each word's first token, shape (words,). Each must hold a token."""
    tokens = tokenize(pl.Series(words, dtype=pl.String))
    return tokens.hashes[tokens.offsets[:-1]]


@kernel
def _count(offsets: Any, marked: Any) -> Any:
    counts = np.zeros(len(offsets) - 1, np.int32)
    for row in range(len(counts)):
        for token in range(offsets[row], offsets[row + 1]):
            counts[row] += marked[token]
    return counts
