"""How common a word is in each case, which tells ordinary words from names."""

from functools import cache

import polars as pl

from isogloss.places.atlas import DATA

LEXICON_PATH = DATA / "lexicon.parquet"
STEPS_PER_NAT = 2
FREQUENCIES = ["english_lower", "english_title", "english_capitals", "world_lower", "world_title"]


@cache
def lexicon() -> pl.DataFrame:
    """Return each plain `word` with its log frequencies, from 0 (unknown) to about 1.5 ("the")."""
    stored = pl.read_parquet(LEXICON_PATH)
    return stored.with_columns(pl.col(FREQUENCIES).cast(pl.Float32) / (10 * STEPS_PER_NAT))


def with_frequencies(table: pl.DataFrame, column: str) -> pl.DataFrame:
    known = lexicon().filter(pl.col("word").is_in(table[column].implode()))
    joined = table.join(known, left_on=column, right_on="word", how="left", maintain_order="left")
    return joined.with_columns(pl.col(FREQUENCIES).fill_null(0))
