"""The compiled scan of posts for place names."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from isogloss.compiled import inlined, uncounted
from isogloss.places.name_table import EMPTY, ease_of, extend, find, find_text
from isogloss.text import characters as chars
from isogloss.text.tokens import CAPITALS, HASHTAG, TITLE, WORD

_SPACE, _DASH, _DOT, _ZERO, _NINE = b" -.09"
_REMEMBERED = 1 << 16


@inlined
def _are_words(common: Any, characters: Any, start: int, end: int) -> bool:
    """Whether the characters spell one or two common words, or a number."""
    if _ZERO <= characters[start] <= _NINE or find_text(common, characters, start, end) >= 0:
        return True
    for cut in range(start + 3, end - 2):
        if (
            find_text(common, characters, start, cut) >= 0
            and find_text(common, characters, cut, end) >= 0
        ):
            return True
    return False


@inlined
def _in_hashtag(
    characters: Any, start: int, end: int, famous: Any, table: Any, common: Any
) -> tuple[int, int, int]:
    """Return a name that is the hashtag, or that starts or ends it beside common words."""
    whole = find_text(table, characters, start, end)
    if whole >= 0 or end - start > 32 or find_text(common, characters, start, end) >= 0:
        return whole, start, end
    for size in range(end - start - 2, 2, -1):
        name = find_text(table, characters, start, start + size)
        if name >= 0 and famous[name] and _are_words(common, characters, start + size, end):
            return name, start, start + size
        name = find_text(table, characters, end - size, end)
        if name >= 0 and famous[name] and _are_words(common, characters, start, end - size):
            return name, end - size, end
    return -1, start, end


@inlined
def _longest(
    text: Any, start: int, stop: int, case: int, facts: Any, table: Any
) -> tuple[int, int]:
    """Return the longest name that starts here and ends with a word, and where it ends; or -1,
    and where every name was ruled out."""
    characters, _, kind_of = text
    name_words, least_case, _ = facts
    value, words, best, best_end, gap = EMPTY, 0, -1, start, 0
    for at in range(start, stop):
        kind = kind_of[characters[at]]
        if kind == chars.SILENT or kind == chars.APOSTROPHE:
            continue
        if not (chars.LETTER <= kind <= chars.DIGIT or kind == chars.UNSPACED):
            gap += 1
            if gap > 2 or characters[at] not in (_SPACE, _DASH, _DOT):
                break
            continue
        value, gap = extend(value, characters[at]), 0
        following = kind_of[characters[at + 1]] if at + 1 < stop else chars.SPACE
        if kind == chars.UNSPACED or not chars.LETTER <= following <= chars.DIGIT:
            # Initials such as "U.S." count as one word.
            words += words == 0 or (
                at > start and kind_of[characters[at - 1]] in (chars.LETTER, chars.UPPER)
            )
            as_name, as_prefix = ease_of(table, value)
            dotted = at - start >= 2 and characters[at - 1] == _DOT
            shown = CAPITALS if dotted and case == TITLE else case
            name = find(table, value) if as_name + shown > CAPITALS else -1
            if name >= 0 and words <= name_words[name] and shown >= least_case[name]:
                best, best_end = name, at + 1
            # Go on only to more initials, or if a longer name written in this case starts so.
            initials = at - start < 4 and at + 1 < stop and characters[at + 1] == _DOT
            if as_prefix + case <= CAPITALS and not initials:
                return best, best_end if best >= 0 else at
    return best, best_end if best >= 0 else stop


def scan_names(tokens: Any, text: Any, facts: Any, table: Any, common: Any) -> NDArray[np.int64]:
    """Return a row per name: its number, first token, tokens, and characters within the post."""
    # Taking a hashtag apart is slow and hashtags repeat, so recent ones are remembered, as are
    # recent words that start no name.
    memory = (*np.zeros((2, _REMEMBERED), np.uint64), np.empty((_REMEMBERED, 3), np.int64))
    found = np.empty((len(tokens[1]), 5), np.int64)
    return found[: _scan(tokens, text, facts, table, common, memory, found)]


@uncounted
def _scan(
    tokens: Any, text: Any, facts: Any, table: Any, common: Any, memory: Any, found: Any
) -> int:
    offsets, hashes, kinds, cases, starts, ends = tokens
    recent, no_name, remembered = memory
    characters, text_starts, _ = text
    count = 0
    for row in range(len(offsets) - 1):
        token = offsets[row]
        while token < offsets[row + 1]:
            name, start, end, after = -1, int(starts[token]), int(ends[token]), token + 1
            if kinds[token] == HASHTAG:
                tag = hashes[token] + np.uint64(end - start)
                slot = tag % np.uint64(_REMEMBERED)
                if recent[slot] != tag:
                    part = _in_hashtag(characters, start, end, facts[2], table, common)
                    recent[slot], remembered[slot, 0] = tag, part[0]
                    remembered[slot, 1], remembered[slot, 2] = part[1] - start, part[2] - start
                name, start, end = (
                    remembered[slot, 0],
                    start + remembered[slot, 1],
                    start + remembered[slot, 2],
                )
            elif kinds[token] == WORD:
                word = hashes[token] + np.uint64(3 * (end - start) + cases[token])
                slot, stop = word % np.uint64(_REMEMBERED), text_starts[row + 1]
                initial = end < stop and characters[end] == _DOT
                if initial or no_name[slot] != word:
                    name, end = _longest(text, start, stop, cases[token], facts, table)
                    if name < 0 and end < ends[token] and not initial:
                        no_name[slot] = word
            if name >= 0:
                while after < offsets[row + 1] and starts[after] < end:
                    after += 1
                # One by one: assigning a tuple to a row takes seconds to compile.
                out, first = found[count], text_starts[row]
                out[0], out[1], out[2] = name, token, after - token
                out[3], out[4] = start - first, end - first
                count += 1
            token = after
    return count
