"""Function words of about 75 languages, from spaCy's lists (MIT)."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.text.tokens import WORD, Tokens, tokenize
from isogloss.text.word_index import WordIndex

TABLE_PATH = Path(__file__).parent / "data" / "stop_words.parquet"
# The most written on social media in Latin letters, beside English. More lists would claim many
# ordinary English words.
RIVALS = ("es", "pt", "fr", "de", "it", "id", "tr")


@cache
def stop_words() -> pl.DataFrame:
    """Return `lang` and `hash` for each stop word that is a single token."""
    table = pl.read_parquet(TABLE_PATH)
    tokens = tokenize(table["word"])
    single = np.diff(tokens.offsets) == 1
    return table.filter(single).select("lang", hash=tokens.hashes[tokens.offsets[:-1][single]])


def leans_foreign(tokens: Tokens, languages: list[str]) -> NDArray[np.bool_]:
    """Whether a third or more of each text's words are other languages' function words, and none
    is one of `languages`' own. Meant for texts too short for language identification."""
    is_word = tokens.kinds == WORD
    words, own, rival = (
        tokens.counts(found)
        for found in (
            is_word,
            *(
                is_word & (_index(each).find(tokens.hashes) >= 0)
                for each in (tuple(languages), ("en", *RIVALS))
            ),
        )
    )
    return np.asarray((own == 0) & (rival > 0) & (3 * rival >= words))


@cache
def _index(languages: tuple[str, ...]) -> WordIndex:
    return WordIndex(stop_words().filter(pl.col("lang").is_in(languages))["hash"].to_numpy())
