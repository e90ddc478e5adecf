"""Function words of about 75 languages, from spaCy's lists (MIT)."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from isogloss.text.tokens import tokenize

TABLE_PATH = Path(__file__).parent / "data" / "stop_words.parquet"


@cache
def stop_words() -> pl.DataFrame:
    """Return `lang` and `hash` for each stop word that is a single token."""
    table = pl.read_parquet(TABLE_PATH)
    tokens = tokenize(table["word"])
    single = np.diff(tokens.offsets) == 1
    return table.filter(single).select("lang", hash=tokens.hashes[tokens.offsets[:-1][single]])
