"""A vector for any word: from its own row, its n-grams' rows, or its letters."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from isogloss.classify.networks.fitting import load_weights, weights_of
from isogloss.nn.skip_gram import Subwords
from isogloss.nn.spelling import Char2vec, Mimick, Speller
from isogloss.nn.word_vectors import Vectors
from isogloss.stats.sparse import from_entries, row_shares, scale_rows
from isogloss.tasks.locate.deepgeoloc.keeping import Arrays
from isogloss.text.word_index import WordIndex

_SPELLERS = {"Mimick": Mimick, "Char2vec": Char2vec}


@dataclass(frozen=True)
class Embedding:
    """A lexicon is a frame of `hash` and `spelling`."""

    hashes: NDArray[np.uint64]  # (words,)
    grams: NDArray[np.int64]  # the buckets of `subwords` that have a row
    table: Vectors  # (words + grams, dimensions)
    # How many of the first words are the posts' own. The others come from a file, and are never
    # tuned: that would show which rare words the posts held.
    own: int
    subwords: Subwords | None = None
    speller: Speller | None = None

    @property
    def tunable(self) -> int:
        return self.own + len(self.grams)

    def numbers(self, lexicon: pl.DataFrame) -> NDArray[np.int32]:
        """Return each word's row, or -1."""
        return WordIndex(self.hashes).find(lexicon["hash"].to_numpy().copy())

    def look_up(self, lexicon: pl.DataFrame) -> tuple[Vectors, csr_array]:
        """Return the vectors, and each word's weights on the rows that may be tuned.

        A word is the mean of its row and its n-grams' rows. An unknown word is the mean of its
        n-grams' vector and the speller's, or the one of them that it has, or zero.
        """
        numbers = self.numbers(lexicon)
        known = np.flatnonzero(numbers >= 0)
        words = from_entries(known, numbers[known], 1, (lexicon.height, len(self.hashes)))
        grams = csr_array((lexicon.height, 0), dtype=np.float32)
        if self.subwords:
            grams = self.subwords.count(lexicon["spelling"].to_list())[:, self.grams]
        vectors = row_shares(csr_array(hstack([words, grams]))) @ self.table
        sizes = grams.sum(axis=1)
        if self.speller:
            unknown = numbers < 0
            vectors[unknown] += self.speller.vectors(lexicon["spelling"].filter(unknown))
            vectors[unknown & (sizes > 0)] /= 2
        # Tuning may move a word as far by all its n-grams as by its own row.
        parts = [words[:, : self.own], scale_rows(grams, np.maximum(sizes, 1) ** -0.5)]
        return vectors, csr_array(hstack(parts))

    def vectors(self, lexicon: pl.DataFrame) -> Vectors:
        return self.look_up(lexicon)[0]

    def export(self, lexicon: pl.DataFrame, path: Path) -> None:
        """Write word2vec's text format, or its binary one if the name ends in .bin."""
        lexicon = lexicon.unique("spelling", keep="first", maintain_order=True)
        keyed = KeyedVectors(self.table.shape[1])
        keyed.add_vectors(lexicon["spelling"].to_list(), self.vectors(lexicon))
        for rank, spelling in enumerate(keyed.index_to_key):
            keyed.set_vecattr(spelling, "count", len(keyed) - rank)  # gensim sorts by this
        keyed.save_word2vec_format(str(path), binary=".bin" in path.suffixes)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        values: dict[str, Any] = {"own": self.own, "subwords": None, "speller": None}
        arrays: Arrays = {"hashes": self.hashes, "grams": self.grams, "table": self.table}
        if self.subwords:
            values["subwords"] = asdict(self.subwords)
        if self.speller:
            values["speller"] = [type(self.speller).__name__, self.speller.width]
            arrays |= weights_of(self.speller) | {"alphabet": self.speller.alphabet.hashes}
        return values, arrays

    @classmethod
    def restored(cls, values: dict[str, Any], arrays: Arrays) -> "Embedding":
        table, speller = arrays["table"], None
        if values["speller"]:
            kind, width = values["speller"]
            speller = _SPELLERS[kind](arrays["alphabet"], table.shape[1], width)
            load_weights(speller, arrays)
        subwords = Subwords(**values["subwords"]) if values["subwords"] else None
        return cls(arrays["hashes"], arrays["grams"], table, values["own"], subwords, speller)
