"""A batch's distinct words, and the letters of each."""

from typing import Any

import numpy as np

from isogloss.compiled import kernel
from isogloss.stats.splits import mix
from isogloss.text.characters import APOSTROPHE, SILENT
from isogloss.text.tokens import MENTION, URL
from isogloss.text.word_index import fill_slots, find_slot

MAX_LETTERS = 30
EDGE = ord("_")  # stands round a word, as it does between the words of a hashtag

_MULTIPLIER = np.uint64(0x100000001B3)
_ALEF, _LAM, _WAW, _YEH, _WAW_HAMZA, _YEH_HAMZA = map(ord, "الويؤئ")
_FIRST_LAM_ALEF, _LAST_LAM_ALEF = 0xFEF5, 0xFEFC  # ligatures, which some keyboards type


@kernel
def distinct_words(
    offsets: Any, kinds: Any, kept: Any, marked: Any, starts: Any, ends: Any, characters: Any
) -> tuple[Any, Any, Any]:
    """Return the offsets of the kept tokens, each one's word, and each word's first token."""
    words, firsts = np.empty(len(kinds), np.int32), np.empty(len(kinds), np.int64)
    keys, slots = np.empty(len(kinds), np.uint64), np.full(1 << 12, -1, np.int32)
    kept_offsets, count, distinct = np.zeros_like(offsets), 0, 0
    for row in range(len(offsets) - 1):
        while 2 * (distinct + offsets[row + 1] - offsets[row]) > len(slots):
            slots = fill_slots(keys[:distinct], 4 * len(slots))
        for token in range(offsets[row], offsets[row + 1]):
            if not kept[token]:
                continue
            key = mix(np.uint64(2 * kinds[token] + marked[token] + 1))
            if kinds[token] != MENTION and kinds[token] != URL:
                for i in range(starts[token], ends[token]):
                    key = (key ^ np.uint64(characters[i])) * _MULTIPLIER
            key = mix(key)
            slot = find_slot(keys, slots, key)
            if slots[slot] < 0:
                slots[slot], keys[distinct], firsts[distinct] = distinct, key, token
                distinct += 1
            words[count] = slots[slot]
            count += 1
        kept_offsets[row + 1] = count
    return kept_offsets, words[:count], firsts[:distinct]


@kernel
def spell(starts: Any, ends: Any, characters: Any, kind_of: Any) -> tuple[Any, Any]:
    """Return offsets and letters: no diacritics or tatweel, and runs of a letter cut to two."""
    letters = np.empty(MAX_LETTERS * len(starts), np.uint32)
    offsets, count = np.zeros(len(starts) + 1, np.int64), 0
    for word in range(len(starts)):
        first = count
        for letter in characters[starts[word] : ends[word]]:
            if kind_of[letter] == SILENT or kind_of[letter] == APOSTROPHE:
                continue
            if count - first >= MAX_LETTERS - 1:
                break
            if _FIRST_LAM_ALEF <= letter <= _LAST_LAM_ALEF:
                letters[count], letter = _LAM, _ALEF
                count += 1
            letter = _WAW if letter == _WAW_HAMZA else _YEH if letter == _YEH_HAMZA else letter
            if count - first < 2 or letter != letters[count - 1] or letter != letters[count - 2]:
                letters[count] = letter
                count += 1
        offsets[word + 1] = count
    return offsets, letters[:count]
