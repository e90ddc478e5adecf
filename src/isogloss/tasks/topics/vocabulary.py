"""The words that topics may be made of."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.classify.presets import stems
from isogloss.tasks.topics.lettering import as_if, plain_words
from isogloss.tasks.topics.methods.base import Documents
from isogloss.text.tokens import MENTION, Tokens
from isogloss.text.word_index import WordIndex

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]  # the commonest spelling of each, in lower case
    hashes: NDArray[np.uint64]  # (forms,) a word may have several forms
    columns: NDArray[np.int32]  # (forms,) each form's position in `words`
    is_place: NDArray[np.bool_]  # (words,) these may help to assign posts, and name no topic
    stemmed: bool = False
    searched: tuple[str, ...] = ()  # left out, as the words that the collection was searched by

    def __len__(self) -> int:
        return len(self.words)

    def counts(self, tokens: Tokens) -> csr_array:
        """Return how often each text has each word, shape (texts, words)."""
        return as_if(plain_words, self._count, tokens)

    def presence(self, tokens: Tokens) -> csr_array:
        """Return 1 where a text has a word, shape (texts, words)."""
        return self.counts(tokens).sign()

    def keeping(self, kept: NDArray[np.bool_]) -> "Vocabulary":
        forms = kept[self.columns]
        columns = (np.cumsum(kept, dtype=np.int32) - 1)[self.columns[forms]]
        words = list(compress(self.words, kept))
        return Vocabulary(
            words, self.hashes[forms], columns, self.is_place[kept], self.stemmed, self.searched
        )

    def without_places(self) -> "Vocabulary":
        return self.keeping(~self.is_place)

    def documents(self, tokens: Tokens, table: pl.DataFrame | None = None) -> Documents:
        table = tokens.texts.to_frame("text") if table is None else table
        return Documents(self.counts(tokens), table, self.is_place)

    def saved(self) -> tuple[dict[str, Any], Arrays]:
        arrays: Arrays = {"hashes": self.hashes, "columns": self.columns, "is_place": self.is_place}
        return {"stemmed": self.stemmed, "words": self.words}, arrays

    @classmethod
    def restored(cls, settings: dict[str, Any], arrays: Arrays) -> "Vocabulary":
        stored = arrays["hashes"], arrays["columns"], arrays["is_place"]
        return cls(settings["words"], *stored, settings["stemmed"])

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.hashes)

    def _count(self, tokens: Tokens) -> csr_array:
        tokens = stems(tokens) if self.stemmed else tokens
        forms = self._index.find(tokens.hashes)
        kept = (forms >= 0) & (tokens.kinds != MENTION)
        offsets = np.r_[0, tokens.counts(kept).cumsum()].astype(np.int32)
        ones = np.ones(offsets[-1], np.float32)
        matrix = csr_array((ones, self.columns[forms[kept]], offsets), (len(tokens), len(self)))
        matrix.sum_duplicates()
        return matrix
