"""Prior knowledge for a classifier: the valence of words, and which words negate."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import kernel
from isogloss.text.arabic import plain_hashes
from isogloss.text.tokens import CAPITALS, EMOJI, PUNCTUATION, Tokens
from isogloss.text.word_index import WordIndex

TABLE_PATH = Path(__file__).parent / "data" / "lexicon.parquet"
FEATURES = 9
_NEGATION_REACH = 3  # tokens


@dataclass(frozen=True)
class Lexicon:
    hashes: NDArray[np.uint64]  # (words,)
    valences: NDArray[np.float32]  # (words,) from -1 to 1
    negates: NDArray[np.bool_]  # (words,)

    @classmethod
    def empty(cls) -> "Lexicon":
        return cls(np.zeros(0, np.uint64), np.zeros(0, np.float32), np.zeros(0, np.bool_))

    @staticmethod
    @cache
    def bundled() -> "Lexicon":
        """VADER's words and emoji (MIT) and some Arabic words, from scripts/build_valences.py."""
        return Lexicon(*(column.to_numpy(writable=True) for column in pl.read_parquet(TABLE_PATH)))

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.hashes)

    def read(self, tokens: Tokens) -> tuple[NDArray[np.bool_], NDArray[np.float32]]:
        """Return which tokens are negated, shape (tokens,), and features (texts, FEATURES).

        An empty lexicon gives no features.
        """
        if not len(self.hashes):
            return np.zeros(len(tokens.kinds), np.bool_), np.zeros((len(tokens), 0), np.float32)
        entries = self._index.find(plain_hashes(tokens))
        return _read(
            tokens.offsets, tokens.kinds, tokens.cases, entries, self.valences, self.negates
        )


@kernel
def _read(
    offsets: Any, kinds: Any, cases: Any, entries: Any, valences: Any, negates: Any
) -> tuple[Any, Any]:
    """Features: the sum, the greatest and the negated sum of each polarity; the last valence;
    whether there is none; and how much is in capitals."""
    negated = np.zeros(len(kinds), np.bool_)
    features = np.zeros((len(offsets) - 1, FEATURES), np.float32)
    for row in range(len(offsets) - 1):
        out, reach = features[row], 0
        for token in range(offsets[row], offsets[row + 1]):
            if kinds[token] == PUNCTUATION or kinds[token] == EMOJI:
                reach = 0
            negated[token] = reach > 0
            reach -= 1
            out[8] += (cases[token] == CAPITALS) / (offsets[row + 1] - offsets[row])
            entry = entries[token]
            if entry < 0:
                continue
            valence = valences[entry]
            side = int(valence < 0)
            if negates[entry]:
                reach = _NEGATION_REACH
            elif negated[token]:
                out[4 + side] += abs(valence)
            else:
                out[side] += abs(valence)
                out[2 + side] = max(out[2 + side], abs(valence))
                out[6] = valence
        for column in (0, 1, 4, 5):
            out[column] = np.log1p(out[column])
        out[7] = out[0] + out[1] == 0
    return negated, features
