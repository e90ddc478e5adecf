"""How common a word is in each case, which tells ordinary words from names."""

from functools import cache

import polars as pl

from isogloss.places.atlas import DATA
from isogloss.places.columns import Array
from isogloss.places.key_index import KeyIndex

LEXICON_PATH = DATA / "lexicon.parquet"
STEPS_PER_NAT = 2
FREQUENCIES = ["english_lower", "english_title", "english_capitals", "world_lower", "world_title"]


@cache
def lexicon() -> pl.DataFrame:
    """Return each plain `word` with its log frequencies, from 0 (unknown) to about 1.5 ("the")."""
    stored = pl.read_parquet(LEXICON_PATH)
    return stored.with_columns(pl.col(FREQUENCIES).cast(pl.Float32) / (10 * STEPS_PER_NAT))


def frequencies(words: pl.Series) -> Array:
    """Return the frequencies of plain words, shape (words, FREQUENCIES)."""
    index, stored = _index()
    return index.values(words, stored)


def with_frequencies(table: pl.DataFrame, column: str) -> pl.DataFrame:
    return table.with_columns(**dict(zip(FREQUENCIES, frequencies(table[column]).T, strict=True)))


@cache
def _index() -> tuple[KeyIndex, Array]:
    return KeyIndex(lexicon()["word"]), lexicon().select(FREQUENCIES).to_numpy(order="c")
