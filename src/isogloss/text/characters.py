"""What each character is to the tokeniser, and the plain form that it folds to."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

SPACE, SILENT, LETTER, UPPER, DIGIT, APOSTROPHE, UNSPACED, EMOJI, FLAG_LETTER, PUNCTUATION = range(
    10
)

TABLE_SIZE = 0x20000
TABLE_PATH = Path(__file__).parent / "data" / "characters.parquet"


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
