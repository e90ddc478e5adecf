"""The one tokeniser: a column of text in, flat arrays of hashed tokens out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import kernel
from isogloss.stats.splits import mix
from isogloss.text import characters as chars

WORD, HASHTAG, NUMBER, EMOJI, PUNCTUATION, MENTION, URL = range(7)
LOWER, TITLE, CAPITALS = range(3)

_FNV_START = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)
_HTTP = np.array([ord(c) for c in "http"], dtype=np.uint32)
_WWW = np.array([ord(c) for c in "www."], dtype=np.uint32)
_AT, _HASH, _COLON, _LETTER_S = (ord(c) for c in "@#:s")


@dataclass(frozen=True)
class Tokens:
    """The tokens of a batch of texts. Text `i` owns tokens `offsets[i]` to `offsets[i + 1]`.

    A hash is of the folded spelling, without apostrophes or a leading # or @, and with runs of one
    letter cut to two. Scripts written without spaces give overlapping pairs of characters.
    Saved models hold these hashes, so they must not change.
    """

    texts: pl.Series
    offsets: NDArray[np.int64]  # (texts + 1,)
    hashes: NDArray[np.uint64]  # (tokens,)
    kinds: NDArray[np.uint8]  # (tokens,) WORD, HASHTAG, ...
    cases: NDArray[np.uint8]  # (tokens,) LOWER, TITLE or CAPITALS
    starts: NDArray[np.int32]  # (tokens,) positions in `characters`, after any # or @
    ends: NDArray[np.int32]
    characters: NDArray[np.uint32]  # the folded code points of all texts, end to end
    text_starts: NDArray[np.int64]  # (texts + 1,) positions in `characters`

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """The text that each token belongs to, shape (tokens,)."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def only(self, wanted: NDArray[np.bool_]) -> "Tokens":
        """Return the wanted texts, for a classifier. `characters` still holds the others'."""
        if wanted.all():
            return self
        sizes = np.diff(self.offsets)
        kept, by_token = np.repeat(wanted, sizes), ("hashes", "kinds", "cases", "starts", "ends")
        return replace(
            self,
            texts=self.texts.filter(wanted),
            offsets=np.r_[0, sizes[wanted].cumsum()],
            text_starts=self.text_starts[np.r_[wanted, True]],
            **{name: getattr(self, name)[kept] for name in by_token},
        )

    def spellings(self, tokens: NDArray[Any], lengths: NDArray[Any] | int = 1) -> pl.Series:
        """Return the given tokens, or runs of tokens that start there, as they were written."""
        rows, starts = self.rows[tokens], self.starts[tokens]
        ends = self.ends[tokens + lengths - 1]
        return self.texts.gather(rows).str.slice(
            pl.Series(starts - self.text_starts[rows]), pl.Series(ends - starts)
        )


def tokenize(texts: pl.Series) -> Tokens:
    texts = texts.fill_null("")
    text_starts = np.zeros(len(texts) + 1, dtype=np.int64)
    np.cumsum(texts.str.len_chars().to_numpy(), out=text_starts[1:])
    code_points = chars.code_points(texts)
    return Tokens(texts, *_scan(code_points, text_starts, *chars.character_table()), text_starts)


def hash_words(words: list[str]) -> NDArray[np.uint64]:
    """Return the hash of each word's first token, shape (words,). Each must hold a token."""
    tokens = tokenize(pl.Series(words, dtype=pl.String))
    return tokens.hashes[tokens.offsets[:-1]]


@kernel(inline="always")
def _in_word(kind: int) -> bool:
    return chars.LETTER <= kind <= chars.DIGIT


@kernel(inline="always")
def _starts_link(folded: Any, at: int, stop: int) -> bool:
    if at + 6 > stop or (folded[at] != _HTTP[0] and folded[at] != _WWW[0]):
        return False
    http = www = True
    for i in range(4):
        http &= folded[at + i] == _HTTP[i]
        www &= folded[at + i] == _WWW[i]
    after = at + 5 if folded[at + 4] == _LETTER_S else at + 4
    return www or (http and folded[after] == _COLON)


@kernel
def _scan(
    code_points: Any, text_starts: Any, folds: Any, kind_of: Any
) -> tuple[Any, Any, Any, Any, Any, Any, Any]:
    size = len(code_points)
    folded, classes = np.empty(size, np.uint32), np.empty(size, np.uint8)
    for i in range(size):
        folded[i], classes[i] = folds[code_points[i]], kind_of[code_points[i]]
    # Room for a token per character; pages that are never written cost no memory.
    hashes = np.empty(size, np.uint64)
    kinds, cases = np.empty(size, np.uint8), np.empty(size, np.uint8)
    starts, ends = np.empty(size, np.int32), np.empty(size, np.int32)
    offsets = np.zeros(len(text_starts), np.int64)
    count = 0
    for row in range(len(text_starts) - 1):
        first, stop = text_starts[row], text_starts[row + 1]
        at = first
        while at < stop:
            lead = classes[at]
            if lead <= chars.SILENT:
                at += 1
                continue
            kind, start, end = WORD, at, at + 1
            if (
                (folded[at] == _AT or folded[at] == _HASH)
                and end < stop
                and (_in_word(classes[end]) or classes[end] == chars.UNSPACED)
                and not (folded[at] == _AT and at > first and _in_word(classes[at - 1]))
            ):
                kind = MENTION if folded[at] == _AT else HASHTAG
                start, end, lead = at + 1, at + 2, chars.LETTER
            if kind == WORD and _starts_link(folded, at, stop):
                kind = URL
                while end < stop and classes[end] != chars.SPACE:
                    end += 1
            elif _in_word(lead):
                while end < stop and (
                    chars.SILENT <= classes[end] <= chars.DIGIT
                    or (kind == HASHTAG and classes[end] == chars.UNSPACED)
                    or (
                        kind == WORD
                        and classes[end] == chars.APOSTROPHE
                        and end + 1 < stop
                        and _in_word(classes[end + 1])
                    )
                ):
                    end += 1
            elif lead == chars.UNSPACED or lead == chars.FLAG_LETTER:
                kind = WORD if lead == chars.UNSPACED else EMOJI
                if end < stop and classes[end] == lead:
                    end += 1
            elif lead == chars.EMOJI:
                kind = EMOJI
            else:
                kind = PUNCTUATION
                while (
                    end < stop
                    and classes[end] == chars.PUNCTUATION
                    and folded[end] != _AT
                    and folded[end] != _HASH
                ):
                    end += 1

            value, previous, run = _FNV_START, np.uint32(0), 0
            letters = capitals = 0
            for i in range(start, start if kind == URL else end):
                if classes[i] == chars.SILENT or classes[i] == chars.APOSTROPHE:
                    continue
                letters += classes[i] != chars.DIGIT
                capitals += classes[i] == chars.UPPER
                run = run + 1 if folded[i] == previous else 1
                previous = folded[i]
                if run <= 2 or classes[i] == chars.DIGIT or kind == MENTION:
                    value = (value ^ np.uint64(folded[i])) * _FNV_PRIME
            hashes[count] = mix(value + np.uint64(kind == URL))
            kinds[count] = NUMBER if kind == WORD and letters == 0 else kind
            cases[count] = TITLE if classes[start] == chars.UPPER else LOWER
            if capitals > 1 and capitals == letters:
                cases[count] = CAPITALS
            starts[count], ends[count] = start, end
            count += 1
            overlaps = lead == chars.UNSPACED and end < stop and classes[end] == chars.UNSPACED
            at = end - 1 if overlaps else end
        offsets[row + 1] = count
    return (
        offsets,
        hashes[:count],
        kinds[:count],
        cases[:count],
        starts[:count],
        ends[:count],
        folded,
    )
