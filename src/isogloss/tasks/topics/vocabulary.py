"""The words that topics may be made of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.text.stop_words import stop_words
from isogloss.text.tokens import HASHTAG, Tokens
from isogloss.text.word_index import WordIndex

MAX_WORDS = 4000


@dataclass(frozen=True)
class Vocabulary:
    hashes: NDArray[np.uint64]
    words: list[str]  # the commonest spelling of each, in lower case

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.hashes)

    def presence(self, tokens: Tokens) -> csr_array:
        """Return 1 where a text has a word, shape (texts, words)."""
        columns = self._index.find(tokens.hashes)
        kept = (columns >= 0) & (tokens.kinds <= HASHTAG)
        offsets = np.concatenate([[0], np.cumsum(kept)])[tokens.offsets]
        ones = np.ones(offsets[-1], np.float32)
        matrix = csr_array((ones, columns[kept], offsets), shape=(len(tokens), len(self)))
        matrix.sum_duplicates()
        matrix.data[:] = 1
        return matrix


def choose_vocabulary(
    tokens: Tokens, posts: pl.DataFrame, in_place_name: NDArray[np.bool_], min_authors: int
) -> Vocabulary:
    """Keep the most widely used words that are not stop words or place names.

    `posts` has each text's `author` and `lang`; `in_place_name` has shape (tokens,).
    """
    positions = np.flatnonzero(tokens.kinds <= HASHTAG)
    rows = tokens.rows[positions]
    uses = pl.DataFrame(
        {
            "position": positions,
            "hash": tokens.hashes[positions],
            "author": posts["author"].rank("dense").gather(rows),
            "lang": posts["lang"].cast(pl.Categorical).gather(rows),
            "in_place_name": in_place_name[positions],
        }
    )
    words = (
        uses.group_by("hash")
        .agg(pl.col("author").n_unique(), pl.col("in_place_name").mean())
        .filter(pl.col("author") >= min_authors, pl.col("in_place_name") < 0.5)
        .sort("author", "hash", descending=True)
        .head(2 * MAX_WORDS)
    )
    uses = uses.join(words, on="hash", how="semi", maintain_order="left")
    words = (
        words.join(_stop_words_among(uses), on="hash", how="anti", maintain_order="left")
        .join(_spellings(tokens, uses), on="hash", maintain_order="left")
        .filter(pl.col("word").str.len_chars() > 1)
        .head(MAX_WORDS)
    )
    return Vocabulary(words["hash"].to_numpy(), words["word"].to_list())


def _stop_words_among(uses: pl.DataFrame) -> pl.DataFrame:
    """Judge a word by the languages it is used in, so that German "die" spares the English word."""
    by_language = (
        uses.drop_nulls("lang")
        .group_by("hash", "lang")
        .len()
        .with_columns(
            pl.col("lang").cast(pl.String), share=pl.col("len") / pl.sum("len").over("hash")
        )
    )
    listed = by_language.join(stop_words(), on=["hash", "lang"], how="semi")
    mostly = listed.group_by("hash").agg(pl.sum("share")).filter(pl.col("share") > 0.3)
    # English turns up inside posts of every language.
    return pl.concat([mostly.select("hash"), stop_words().filter(lang="en").select("hash")])


def _spellings(tokens: Tokens, uses: pl.DataFrame) -> pl.DataFrame:
    some = uses.group_by("hash").head(15)
    spelled = some.select("hash", word=tokens.spellings(some["position"].to_numpy()))
    plain = spelled.with_columns(pl.col("word").str.normalize("NFKC").str.to_lowercase())
    return plain.group_by("hash").agg(pl.col("word").mode().min())
