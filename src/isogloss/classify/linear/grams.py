"""The hashed features of a batch of texts, with each distinct word spelled out only once.

Saved models hold these hashes, so they must not change.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from isogloss.classify.linear.spelling import EDGE, MAX_LETTERS, distinct_words, spell
from isogloss.compiled import kernel
from isogloss.stats.splits import mix
from isogloss.text.characters import character_table
from isogloss.text.ngrams import MULTIPLIER
from isogloss.text.tokens import HASHTAG, MENTION, NUMBER, Tokens

# A feature's family is in the top bits of its hash. A frame is a word's first and last two letters;
# a bridge, one word's last letter and the next's first three; a lead, a word and the next's start.
FAMILIES = 6
WORD, CHARACTERS, FRAME, PAIR, BRIDGE, LEAD = range(FAMILIES)
FAMILY_SHIFT = np.uint64(61)
_BLOCK_TEXTS = 500


class Grams(NamedTuple):
    offsets: NDArray[np.int64]  # (texts + 1,) positions in `words`
    words: NDArray[np.int32]  # (tokens,) which of the batch's distinct words
    part_offsets: NDArray[np.int64]  # (distinct words + 1,) positions in `parts`
    parts: NDArray[np.uint64]  # each distinct word itself, its frame and its character n-grams
    sides: NDArray[np.uint64]  # (distinct words, 4) its hash, last letter, and first 3 and 2

    def links(self) -> Iterator[NDArray[np.uint64]]:
        """Yield each token's pair, bridge and lead, in blocks small enough to stay in cache."""
        for first in range(0, len(self.offsets), _BLOCK_TEXTS):
            yield _links(self.offsets[first : first + _BLOCK_TEXTS + 1], self.words, self.sides)


def hash_grams(
    tokens: Tokens, kept: NDArray[np.bool_], marked: NDArray[np.bool_], shortest: int, longest: int
) -> Grams:
    """All handles are one word. A `marked` token, such as a negated one, is another word."""
    spans = tokens.starts, tokens.ends, tokens.characters
    offsets, words, firsts = distinct_words(tokens.offsets, tokens.kinds, kept, marked, *spans)
    kinds, starts = tokens.kinds[firsts], tokens.starts[firsts]
    ends = np.where(kinds <= HASHTAG, tokens.ends[firsts], starts)
    letters = spell(starts, ends, tokens.characters, character_table()[1])
    hashes = np.where(kinds == MENTION, np.uint64(MENTION), tokens.hashes[firsts])
    parts = _parts(hashes, kinds, marked[firsts], *letters, shortest, longest)
    return Grams(offsets, words, *parts)


@kernel(inline="always")
def _feature(family: int, first: np.uint64, second: np.uint64) -> np.uint64:
    return (mix(first * MULTIPLIER + second) >> np.uint64(3)) | np.uint64(family) << FAMILY_SHIFT


@kernel(inline="always")
def _fold(letters: Any) -> np.uint64:
    value = np.uint64(0)
    for letter in letters:
        value = (value + np.uint64(letter)) * MULTIPLIER
        value ^= value >> np.uint64(32)
    return value


@kernel
def _parts(
    hashes: Any, kinds: Any, marked: Any, offsets: Any, letters: Any, shortest: int, longest: int
) -> tuple[Any, Any, Any]:
    lengths = max(longest - shortest + 1, 0)
    parts = np.empty(2 * len(hashes) + (len(letters) + 2 * len(hashes)) * lengths, np.uint64)
    part_offsets, sides = np.zeros(len(offsets), np.int64), np.empty((len(hashes), 4), np.uint64)
    padded, count = np.full(MAX_LETTERS + 2, EDGE, np.uint64), 0
    for word in range(len(hashes)):
        own, mark = letters[offsets[word] : offsets[word + 1]], np.uint64(marked[word])
        # Arabic is folded further here than by the tokeniser, so its letters make its hash.
        whole = _fold(own) if len(own) and 0x600 <= own[0] < 0x700 else hashes[word]
        parts[count] = _feature(WORD, whole, mark)
        count += 1
        sides[word] = np.uint64(NUMBER) if kinds[word] == NUMBER else whole
        if len(own) and lengths:
            sides[word, 1], sides[word, 2], sides[word, 3] = own[-1], _fold(own[:3]), _fold(own[:2])
            parts[count] = _feature(FRAME, sides[word, 3] + mark, _fold(own[-2:]))
            count += 1
            for i in range(len(own)):
                padded[i + 1] = own[i]
            padded[len(own) + 1] = EDGE
            for first in range(len(own) + 3 - shortest):
                gram = mark
                for length in range(1, min(longest, len(own) + 2 - first) + 1):
                    gram = (gram + padded[first + length - 1]) * MULTIPLIER
                    if length >= shortest:
                        parts[count] = _feature(CHARACTERS, np.uint64(length), gram)
                        count += 1
        part_offsets[word + 1] = count
    return part_offsets, parts[:count], sides


@kernel
def _links(offsets: Any, words: Any, sides: Any) -> Any:
    links, count = np.empty(3 * (offsets[-1] - offsets[0]), np.uint64), 0
    for row in range(len(offsets) - 1):
        before = ending = np.uint64(0)
        for token in range(offsets[row], offsets[row + 1]):
            word = np.uint32(words[token])
            links[count] = _feature(PAIR, before, sides[word, 0])
            links[count + 1] = _feature(BRIDGE, ending, sides[word, 2])
            links[count + 2] = _feature(LEAD, before, sides[word, 3])
            before, ending, count = sides[word, 0], sides[word, 1], count + 3
    return links
