"""A small network that reads every three words in a row. The bundled English model has one.

It is trained with torch by scripts/phrase_network.py, and applied here without it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.classify.classifier import Floats
from isogloss.classify.model import TextModel
from isogloss.compiled import kernel
from isogloss.stats.prefetch import prefetch
from isogloss.stats.softmax import softmax
from isogloss.text.tokens import MENTION, NUMBER, URL, Tokens
from isogloss.text.word_index import WordIndex

# Rows after the words' own: for a handle, a number, a link, any other word, and a text's edge.
SPECIAL_ROWS = 5
IMAGINED_TOKENS = 3  # added to a text's length when its phrases are averaged
_AHEAD, _CACHE_LINE = 5, 16  # in tokens, and in weights


def vector_rows(tokens: Tokens, words: WordIndex) -> NDArray[np.int32]:
    """Return each token's row among the vectors."""
    rows = words.find(tokens.hashes)
    rows[rows < 0] = len(words) + 3
    for row, kind in enumerate((MENTION, NUMBER, URL), len(words)):
        rows[tokens.kinds == kind] = row
    return rows


@dataclass(frozen=True)
class PhraseNetwork:
    """A convolution of width 3 with ReLU, each filter's greatest and mean, and a linear map."""

    words: NDArray[np.uint64]  # (words,)
    vectors: NDArray[np.float16]  # (words + SPECIAL_ROWS, width)
    filters: Floats  # (width, 3 * filters) for the word before, the word and the word after
    bias: Floats  # (filters,)
    output: Floats  # (2 * filters, classes)
    offsets: Floats  # (classes,)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(self.words)

    def scores(self, tokens: Tokens) -> Floats:
        rows = vector_rows(tokens, self._index)
        # Each distinct word meets the filters once.
        used = np.zeros(len(self.vectors), np.bool_)
        used[rows] = used[-1] = True
        parts = (self.vectors[used].astype(np.float32) @ self.filters).reshape(used.sum(), 3, -1)
        parts[:, 1] += self.bias
        numbers = np.cumsum(used, dtype=np.int32) - 1
        output = np.ascontiguousarray(self.output.T)
        return np.asarray(_read(tokens.offsets, numbers[rows], parts, output) + self.offsets)


@dataclass(frozen=True)
class WithPhrases:
    """The geometric mean of a model's probabilities and a network's, calibrated as a whole."""

    model: TextModel
    network: PhraseNetwork
    share: float  # the power of the model's probabilities; the network's is in its weights

    @property
    def classes(self) -> list[str]:
        return self.model.classes

    def probabilities(self, tokens: Tokens) -> Floats:
        own = np.log(self.model.probabilities(tokens) + np.float32(1e-12))
        return softmax(self.share * own + self.network.scores(tokens))


@kernel(fastmath=True)
def _read(offsets: Any, words: Any, parts: Any, output: Any) -> Any:
    scores, size = np.empty((len(offsets) - 1, len(output)), np.float32), parts.shape[2]
    greatest, total, edge = np.empty(size, np.float32), np.empty(size, np.float32), len(parts) - 1
    for row in range(len(scores)):
        first, stop = offsets[row], offsets[row + 1]
        greatest[:] = total[:] = 0
        for token in range(first, stop):
            before, word = words[token - 1] if token > first else edge, words[token]
            after = words[token + 1] if token + 1 < stop else edge
            coming = np.int64(words[min(token + _AHEAD, len(words) - 1)]) * 3 * size
            for i in range(0, 3 * size, _CACHE_LINE):
                prefetch(parts, coming + i)
            for i in range(size):
                active = parts[before, 0, i] + parts[word, 1, i] + parts[after, 2, i]
                active = active if active > 0 else np.float32(0)
                greatest[i] = active if active > greatest[i] else greatest[i]
                total[i] += active
        scale = np.float32(1 / (stop - first + IMAGINED_TOKENS))
        for label in range(len(output)):
            score = np.float32(0)
            for i in range(size):
                score += greatest[i] * output[label, i] + total[i] * scale * output[label, size + i]
            scores[row, label] = score
    return scores
