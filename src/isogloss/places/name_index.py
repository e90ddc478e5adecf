"""The names that posts are searched for."""

from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.places.lexicon import lexicon
from isogloss.places.name_scan import scan_names
from isogloss.places.name_table import hash_table
from isogloss.places.searched_names import SEARCHED_NAMES
from isogloss.text import characters as chars
from isogloss.text.tokens import CAPITALS, Tokens

_UNSPACED_SCRIPTS = "\u0e00"  # Thai comes first
_building = Lock()


@dataclass(frozen=True)
class NameIndex:
    names: pl.DataFrame  # key, words, case (the least that the text must show), famous, wider
    facts: tuple[NDArray[np.int8], ...]  # words, case and famous, for the scan
    table: tuple[NDArray[Any], ...]  # see name_table
    common_words: tuple[NDArray[Any], ...]

    def scan(self, tokens: Tokens) -> pl.DataFrame:
        """Return the longest name at each position, with its tokens and its characters."""
        found = scan_names(
            (tokens.offsets, tokens.hashes, tokens.kinds, tokens.cases, tokens.starts, tokens.ends),
            (tokens.characters, tokens.text_starts, chars.character_table()[1]),
            self.facts,
            self.table,
            self.common_words,
        )
        spans = pl.DataFrame(
            found, schema=["name", "mention", "length", "start", "end"], orient="row"
        )
        return spans.hstack(self.names.select("key", "famous", "wider")[spans["name"]]).filter(
            ~pl.col("wider")
        )


def name_index() -> NameIndex:
    with _building:
        return _build()


@cache
def _build() -> NameIndex:
    names = pl.read_parquet(SEARCHED_NAMES)
    ordinary = pl.col("english_lower") >= pl.col("english_title").clip(0.6)
    common = lexicon().filter(ordinary, pl.col("word").str.len_chars() >= 3)["word"]
    several_words = (pl.col("words") > 1) | (pl.col("key") >= _UNSPACED_SCRIPTS)
    runs_on, ones = names.select(several_words).to_series().to_numpy(), np.ones(len(common))
    table = hash_table(names["key"], CAPITALS + 1 - names["case"].to_numpy(), runs_on)
    facts = tuple(names[column].cast(pl.Int8).to_numpy() for column in ("words", "case", "famous"))
    return NameIndex(names, facts, table, hash_table(common, ones, 0 * ones))
