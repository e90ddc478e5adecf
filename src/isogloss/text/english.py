"""Which texts are so plainly English that no language identifier need read them."""

from functools import cache
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import kernel
from isogloss.text.stop_words import RIVALS, stop_words
from isogloss.text.tokens import WORD, Tokens, hash_words
from isogloss.text.word_index import WordIndex

# What a word says: nothing; that it is English alone; English or another language; or another.
_SILENT, _ENGLISH, _SHARED, _RIVAL = range(4)
# Other languages' lists hold these too, but English writes them far more.
_MOSTLY_ENGLISH = "and are be for have it like my of one see want"
_MORE_RIVALS = ("nl", "tl", "pl", "sv", "da", "ro")


def plainly_english(tokens: Tokens) -> NDArray[np.bool_]:
    index, meanings = _meanings()
    said = meanings[index.find(tokens.hashes)]
    return _judge(tokens.offsets, tokens.kinds, tokens.starts, tokens.characters, said)  # type: ignore[no-any-return]


@cache
def _meanings() -> tuple[WordIndex, NDArray[np.uint8]]:
    listed = stop_words().filter(pl.col("lang").is_in(["en", *RIVALS, *_MORE_RIVALS]))
    english, mostly = pl.col("lang") == "en", hash_words(_MOSTLY_ENGLISH.split()).tolist()
    words = listed.group_by("hash").agg(some=english.any(), every=english.all())
    alone = words["every"] | words["hash"].is_in(pl.Series(mostly, dtype=pl.UInt64).implode())
    meanings = np.select([alone, words["some"]], [_ENGLISH, _SHARED], _RIVAL)
    return WordIndex(words["hash"].to_numpy()), np.r_[meanings, _SILENT].astype(np.uint8)


@kernel
def _judge(offsets: Any, kinds: Any, starts: Any, characters: Any, said: Any) -> Any:
    plain, counts = np.zeros(len(offsets) - 1, np.bool_), np.zeros(4, np.int64)
    for row in range(len(plain)):
        counts[:], latin = 0, True
        for token in range(offsets[row], offsets[row + 1]):
            is_word = kinds[token] == WORD
            counts[said[token]] += is_word
            latin &= not is_word or characters[starts[token]] < 0x80
        english, either = counts[_ENGLISH], counts[_ENGLISH] + counts[_SHARED]
        words = either + counts[_SILENT] + counts[_RIVAL]
        plain[row] = latin and english > counts[_RIVAL] and 4 * either >= words and either > 1
    return plain
