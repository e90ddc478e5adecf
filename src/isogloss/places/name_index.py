"""The names that posts are searched for, and a compiled scan for them."""

from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

from isogloss.places.atlas import load_atlas
from isogloss.places.gazetteer import Source, bundled_gazetteer, wider_names
from isogloss.places.lexicon import lexicon, with_frequencies
from isogloss.stats.splits import mix
from isogloss.text import characters as chars
from isogloss.text.tokens import CAPITALS, HASHTAG, LOWER, TITLE, WORD, Tokens

_SLOTS = 1 << 21
_PREFIX_SLOTS = 1 << 23
_PRIME = np.uint64(0x100000001B3)
_JOINERS = (ord("-"), ord("."))
_building = Lock()


@dataclass(frozen=True)
class NameIndex:
    names: pl.DataFrame  # key, words, case (the least that the text must show), famous, wider
    table: tuple[NDArray[Any], ...]  # see _fill
    common_words: tuple[NDArray[Any], ...]

    def scan(self, tokens: Tokens) -> pl.DataFrame:
        """Return the longest name at each position, with its tokens and its characters."""
        found = _scan(
            (tokens.offsets, tokens.kinds, tokens.cases, tokens.starts, tokens.ends),
            (tokens.characters, tokens.text_starts, chars.character_table()[1]),
            tuple(
                self.names[column].cast(pl.Int8).to_numpy()
                for column in ("words", "case", "famous")
            ),
            self.table,
            self.common_words,
        )
        spans = pl.DataFrame(
            found, schema=["name", "mention", "length", "start", "end"], orient="row"
        )
        return spans.hstack(self.names.select("key", "famous", "wider")[spans["name"]]).filter(
            ~pl.col("wider")
        )


def name_index() -> NameIndex:
    with _building:
        return _build()


@cache
def _build() -> NameIndex:
    names = _searched_names()
    ordinary = pl.col("english_lower") >= pl.col("english_title").clip(0.6)
    common = lexicon().filter(ordinary, pl.col("word").str.len_chars() >= 3)["word"]
    return NameIndex(names, _hash_table(names["key"]), _hash_table(common))


def _searched_names() -> pl.DataFrame:
    names = bundled_gazetteer().names
    source, size, key = pl.col("source"), pl.col("population"), pl.col("key")
    names = names.hstack(load_atlas().places.select("population", "kind")[names["place"]]).filter(
        (source == Source.MAIN) | (size >= 50_000), source != Source.FLAG
    )
    english, world = (
        pl.col(f"{each}_lower") - pl.col(f"{each}_title") for each in ("english", "world")
    )
    ordinary = (english > 0) | ((world > 0.15) & (english > -0.15))
    short = source.is_in([Source.CODE, Source.CAPITALS, Source.INITIALS])
    in_use = (pl.col("english_capitals") >= 0.4) & (key.str.len_chars() > 2)
    case = (
        pl.when(~key.str.contains(r"\p{Ll}")).then(pl.when(size >= 50_000).then(LOWER))
        .when(short, in_use, pl.col("english_capitals") > pl.col("english_lower")).then(LOWER)
        .when(short).then(pl.when((size >= 500_000) | (pl.col("kind") == "region")).then(CAPITALS))
        .when(ordinary, pl.col("english_lower") >= 0.8, size < 50_000).then(None)
        .when(ordinary | (size < 50_000) | (key.str.len_chars() <= 3)).then(TITLE)
        .otherwise(LOWER)
    )  # fmt: skip
    names = with_frequencies(names, "key").with_columns(case=case).drop_nulls("case")
    # The gazetteer files "Saint" under "St".
    saints = names.filter(key.str.starts_with("st"), pl.col("words") > 1)
    names = pl.concat([names, saints.with_columns(key.str.replace("^st", "saint"))])
    searched = names.group_by("key").agg(
        pl.col("words").max(),
        pl.col("case").min(),
        famous=((size >= 100_000) & (pl.col("case") == LOWER) & (source != Source.OTHER)).any(),
        wider=False,
    )
    wider = wider_names().to_frame().with_columns(words=4, case=LOWER, famous=False, wider=True)
    return pl.concat([wider, searched.join(wider, on="key", how="anti")], how="vertical_relaxed")


def _hash_table(keys: pl.Series) -> tuple[NDArray[Any], ...]:
    code_points = np.frombuffer(keys.str.join().item().encode("utf-32-le"), dtype=np.uint32)
    ends = keys.str.len_chars().cum_sum().cast(pl.Int64).to_numpy()
    return _fill(chars.character_table()[0][code_points], ends)


@njit(cache=True, nogil=True, inline="always")
def _extend(value: np.uint64, character: Any) -> np.uint64:
    return (value ^ np.uint64(character)) * _PRIME


@njit(cache=True, nogil=True)
def _fill(characters: Any, ends: Any) -> tuple[Any, Any, Any]:
    """Return an open-addressed table of key numbers, each key's hash, and marks for prefixes."""
    slots, hashes = np.full(_SLOTS, -1, np.int32), np.empty(len(ends), np.uint64)
    prefixes = np.zeros(_PREFIX_SLOTS, np.bool_)
    for key in range(len(ends)):
        value = _PRIME
        for at in range(ends[key - 1] if key else 0, ends[key]):
            prefixes[mix(value) % np.uint64(_PREFIX_SLOTS)] = True
            value = _extend(value, characters[at])
        slot = np.int64(mix(value) % np.uint64(_SLOTS))
        while slots[slot] >= 0:
            slot = (slot + 1) % _SLOTS
        slots[slot], hashes[key] = key, value
    return slots, hashes, prefixes


@njit(cache=True, nogil=True, inline="always")
def _find(table: Any, value: np.uint64) -> int:
    slots, hashes, _ = table
    slot = np.int64(mix(value) % np.uint64(_SLOTS))
    while slots[slot] >= 0 and hashes[slots[slot]] != value:
        slot = (slot + 1) % _SLOTS
    return int(slots[slot])


@njit(cache=True, nogil=True)
def _find_text(table: Any, characters: Any, start: int, end: int) -> int:
    value = _PRIME
    for at in range(start, end):
        value = _extend(value, characters[at])
    return _find(table, value)


@njit(cache=True, nogil=True)
def _are_words(common: Any, characters: Any, start: int, end: int) -> bool:
    """Whether the characters spell one or two common words, or a number."""
    if ord("0") <= characters[start] <= ord("9") or _find_text(common, characters, start, end) >= 0:
        return True
    for cut in range(start + 3, end - 2):
        if (
            _find_text(common, characters, start, cut) >= 0
            and _find_text(common, characters, cut, end) >= 0
        ):
            return True
    return False


@njit(cache=True, nogil=True)
def _in_hashtag(
    characters: Any, start: int, end: int, famous: Any, table: Any, common: Any
) -> tuple[int, int, int]:
    """Return a name that is the hashtag, or that starts or ends it beside common words."""
    whole = _find_text(table, characters, start, end)
    if whole >= 0 or end - start > 32 or _find_text(common, characters, start, end) >= 0:
        return whole, start, end
    for size in range(end - start - 2, 2, -1):
        name = _find_text(table, characters, start, start + size)
        if name >= 0 and famous[name] and _are_words(common, characters, start + size, end):
            return name, start, start + size
        name = _find_text(table, characters, end - size, end)
        if name >= 0 and famous[name] and _are_words(common, characters, start, end - size):
            return name, end - size, end
    return -1, start, end


@njit(cache=True, nogil=True, inline="always")
def _longest(
    text: Any, start: int, stop: int, case: int, facts: Any, table: Any
) -> tuple[int, int]:
    """Return the longest name that starts here and ends with a word, and where it ends."""
    characters, _, kind_of = text
    name_words, least_case, _ = facts
    value, words, best, best_end, gap = _PRIME, 0, -1, start, 0
    for at in range(start, stop):
        kind = kind_of[characters[at]]
        if kind == chars.SILENT or kind == chars.APOSTROPHE:
            continue
        if not (chars.LETTER <= kind <= chars.DIGIT or kind == chars.UNSPACED):
            gap += 1
            if gap > 2 or (characters[at] != ord(" ") and characters[at] not in _JOINERS):
                break
            continue
        value, gap = _extend(value, characters[at]), 0
        following = kind_of[characters[at + 1]] if at + 1 < stop else chars.SPACE
        if kind == chars.UNSPACED or not chars.LETTER <= following <= chars.DIGIT:
            # Initials such as "U.S." count as one word.
            words += words == 0 or (
                at > start and kind_of[characters[at - 1]] in (chars.LETTER, chars.UPPER)
            )
            name = _find(table, value)
            if name >= 0 and words <= name_words[name]:
                dotted = at - start >= 2 and characters[at - 1] == ord(".")
                if case >= least_case[name] or (dotted and case == TITLE):
                    best, best_end = name, at + 1
            if not table[2][mix(value) % np.uint64(_PREFIX_SLOTS)]:
                break
    return best, best_end


@njit(cache=True, nogil=True)
def _scan(tokens: Any, text: Any, facts: Any, table: Any, common: Any) -> NDArray[np.int64]:
    offsets, kinds, cases, starts, ends = tokens
    characters, text_starts, _ = text
    found, count = np.empty((len(kinds), 5), np.int64), 0
    for row in range(len(offsets) - 1):
        token = offsets[row]
        while token < offsets[row + 1]:
            name, start, end, after = -1, int(starts[token]), int(ends[token]), token + 1
            if kinds[token] == HASHTAG:
                name, start, end = _in_hashtag(characters, start, end, facts[2], table, common)
            elif kinds[token] == WORD:
                name, end = _longest(text, start, text_starts[row + 1], cases[token], facts, table)
            if name >= 0:
                while after < offsets[row + 1] and starts[after] < end:
                    after += 1
                found[count] = (
                    name,
                    token,
                    after - token,
                    start - text_starts[row],
                    end - text_starts[row],
                )
                count += 1
            token = after
    return found[:count]
