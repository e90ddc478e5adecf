"""The tokeniser's compiled loop. Saved models hold its hashes, so they must not change."""

from typing import Any

import numpy as np

from isogloss.compiled import inlined, uncounted
from isogloss.stats.splits import mix
from isogloss.text import characters as chars

WORD, HASHTAG, NUMBER, EMOJI, PUNCTUATION, MENTION, URL = range(7)
LOWER, TITLE, CAPITALS = range(3)

_FNV_START = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)
_HTTP = np.array([ord(c) for c in "http"], dtype=np.uint32)
_WWW = np.array([ord(c) for c in "www."], dtype=np.uint32)
_AT, _HASH, _COLON, _LETTER_S = (ord(c) for c in "@#:s")


@inlined
def _in_word(kind: int) -> bool:
    return chars.LETTER <= kind <= chars.DIGIT


@inlined
def _starts_link(folded: Any, at: int, stop: int) -> bool:
    if at + 6 > stop or (folded[at] != _HTTP[0] and folded[at] != _WWW[0]):
        return False
    http = www = True
    for i in range(4):
        http &= folded[at + i] == _HTTP[i]
        www &= folded[at + i] == _WWW[i]
    after = at + 5 if folded[at + 4] == _LETTER_S else at + 4
    return www or (http and folded[after] == _COLON)


@uncounted
def scan_tokens(written: Any, text_starts: Any, table: Any, offsets: Any, out: Any) -> None:
    """Write the folded characters, their classes and the tokens' columns in `out`."""
    (folds, kind_of), (folded, classes, hashes, kinds, cases, starts, ends) = table, out
    for i in range(len(folded)):
        folded[i], classes[i] = folds[written[i]], kind_of[written[i]]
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
