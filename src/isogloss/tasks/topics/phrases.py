"""Finding a user's words and phrases among tokens, however a post spells them."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.stats.sparse import from_entries
from isogloss.tasks.topics.lettering import as_if, plain_letters
from isogloss.text.tokens import MENTION, PUNCTUATION, URL, Tokens, tokenize
from isogloss.text.word_index import WordIndex

_ARABIC = re.compile("(ال)?([\u0621-\u0652]{3,}.*)")
# The tokeniser reads "Biden's" and "l'école" as one word, without the apostrophe.
_JOINED = r"(?i)['’]s\b|\b[ld]['’]"
_PARTICLES = ("", "و", "ف", "ب", "ل", "ال", "وال", "فال", "بال", "كال", "لل", "ولل", "وبال")


class _Pattern(NamedTuple):
    phrase: int
    keys: NDArray[np.uint64]  # of its whole tokens
    prefix: NDArray[np.uint32]  # the characters that one more token starts with, if any


class Phrases:
    """Case, accents, punctuation and a leading # do not matter, and a closing * is any ending.

    "stay home" also finds #StayHome and #stay_home, and an Arabic word is found with the particles
    that are written joined to it.
    """

    def __init__(self, phrases: Sequence[str]) -> None:
        self.size = len(phrases)
        written = [
            (n, spelling) for n, phrase in enumerate(phrases) for spelling in _spellings(phrase)
        ]
        tokens = tokenize(plain_letters(pl.Series([text for _, text in written], dtype=pl.String)))
        positions, keys = _keys(tokens)
        ends = np.searchsorted(positions, tokens.offsets)
        self.patterns = []
        for (number, text), start, end in zip(written, ends, ends[1:], strict=False):
            if start < end:
                last, is_open = positions[end - 1], text.endswith("*")
                letters = tokens.characters[tokens.starts[last] : tokens.ends[last]]
                whole = keys[start : end - is_open]
                self.patterns.append(_Pattern(number, whole, letters if is_open else letters[:0]))
        firsts = [pattern.keys[0] for pattern in self.patterns if len(pattern.keys)]
        self._firsts = WordIndex(np.unique(np.array(firsts, np.uint64)))

    def presence(self, tokens: Tokens) -> csr_array:
        """Return 1 where a text has a phrase, shape (texts, phrases)."""
        return as_if(_readings, self._count, tokens).sign()

    def _count(self, tokens: Tokens) -> csr_array:
        positions, keys = _keys(tokens)
        rows = tokens.rows[positions]
        candidates = np.flatnonzero(self._firsts.find(keys) >= 0)
        candidates = candidates[np.argsort(keys[candidates], kind="stable")]
        sorted_keys, initials = keys[candidates], tokens.characters[tokens.starts[positions]]
        found = [(rows[:0], rows[:0])]
        for phrase, whole, prefix in self.patterns:
            if len(whole):
                low, high = (sorted_keys.searchsorted(whole[0], side) for side in ("left", "right"))
                at = candidates[low:high]
            else:
                at = np.flatnonzero(initials == prefix[0])
            last = len(whole) - (not len(prefix))
            at = at[at + last < len(keys)]
            at = at[rows[at + last] == rows[at]]
            for step in range(1, len(whole)):
                at = at[keys[at + step] == whole[step]]
            if len(prefix):
                at = at[_start_with(tokens, positions[at + last], prefix)]
            found.append((rows[at], np.full(len(at), phrase)))
        texts, phrases = (np.concatenate(part) for part in zip(*found, strict=True))
        return from_entries(texts, phrases, 1, (len(tokens), self.size))


def _readings(texts: pl.Series) -> pl.Series:
    """Follow a text with a copy that has such words bare. A handle keeps the two apart."""
    plain = plain_letters(texts)
    bare = plain.str.replace_all(_JOINED, " ")
    return plain.zip_with(plain == bare, plain + " @_ " + bare)


def _keys(tokens: Tokens) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """The tokens that a phrase can have, and hashes that keep @who apart from "who"."""
    positions = np.flatnonzero((tokens.kinds != PUNCTUATION) & (tokens.kinds != URL))
    return positions, tokens.hashes[positions] + (tokens.kinds[positions] == MENTION)


def _start_with(
    tokens: Tokens, positions: NDArray[np.int64], prefix: NDArray[np.uint32]
) -> NDArray[np.int64]:
    starts = tokens.starts[positions]
    is_long = tokens.ends[positions] - starts >= len(prefix)
    kept = np.flatnonzero(is_long & (tokens.kinds[positions] != MENTION))
    for step, character in enumerate(prefix):
        kept = kept[tokens.characters[starts[kept] + step] == character]
    return kept


def _spellings(phrase: str) -> Iterator[str]:
    if phrase.startswith("@"):
        yield phrase
        return
    words = [word for word in re.split(r"[\s_#-]+", phrase) if word] or [phrase]
    first, rest = _ARABIC.fullmatch(words[0]), words[1:]
    firsts = [particle + first[2] for particle in _PARTICLES] if first else words[:1]
    definite = [f"ال{found[2]}" if (found := _ARABIC.fullmatch(word)) else word for word in rest]
    forms = product(firsts, (rest, definite), (" ", "", "_"))
    yield from dict.fromkeys(joiner.join([head, *tail]) for head, tail, joiner in forms)
