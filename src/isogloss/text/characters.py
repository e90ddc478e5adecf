"""What each character is to the tokeniser, and the plain form that it folds to."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import uncounted

SPACE, SILENT, LETTER, UPPER, DIGIT, APOSTROPHE, UNSPACED, EMOJI, FLAG_LETTER, PUNCTUATION = range(
    10
)

TABLE_SIZE = 0x20000
TABLE_PATH = Path(__file__).parent / "data" / "characters.parquet"


def beyond_ascii(texts: pl.Series) -> pl.Series:
    """Whether each text has other characters: many times quicker to ask than any pattern."""
    return texts.str.len_bytes() != texts.str.len_chars()


def code_points(texts: pl.Series) -> NDArray[np.uint32]:
    """Return the characters of all the texts, end to end."""
    data = np.frombuffer(texts.str.join().cast(pl.Binary).item(), np.uint8)
    codes = np.empty(len(data), np.uint32)
    return codes[: _decode(data, codes)]


@uncounted
def _decode(data: Any, codes: Any) -> int:
    """polars holds only valid UTF-8."""
    at = count = np.uint64(0)
    one = np.uint64(1)
    while at < np.uint64(len(data)):
        code = np.int64(data[at])
        at += one
        if code >= 0x80:
            following = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= 0x3F >> following
            for _ in range(following):
                code = code << 6 | data[at] & 0x3F
                at += one
        codes[count] = code
        count += one
    return int(count)


@cache
def character_table() -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """Return the folded code point and the kind of every code point, shape (0x110000,) each.

    Folding drops case, Latin and Greek accents, styled letters and Arabic spelling variants.
    """
    table = pl.read_parquet(TABLE_PATH)
    folds = np.arange(0x110000, dtype=np.int32)
    folds[:TABLE_SIZE] += table["fold_shift"].to_numpy()
    kinds = np.full(0x110000, SILENT, dtype=np.uint8)
    kinds[:TABLE_SIZE] = table["kind"].to_numpy()
    kinds[TABLE_SIZE:0x40000] = UNSPACED  # the two planes of rare ideographs
    return folds.view(np.uint32), kinds
