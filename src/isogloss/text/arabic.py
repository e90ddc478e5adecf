"""Which texts are Arabic, and not Persian, Urdu or another language in the same script."""

from functools import cache
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import kernel
from isogloss.text.tokens import HASHTAG, WORD, Tokens, hash_words
from isogloss.text.word_index import WordIndex

# How far each speaks for Arabic. Some keyboards give Arabic writers the second group of letters.
# Persian's che and gaf say nothing, since Iraqi and Gulf writers use them too.
_LETTERS = {"ةىإ": 2, "یکپژ": -1, "ٹڈڑںےۓہۂۃۀټډړښږځڅڼۍېێۆڕڵەۇۈۋٻڀٺٽٿڄڃڇڌڍڊڏڙڦڪڳڱڻ": -5}
_WORDS = {
    "في على الى عن هذا هذه ذلك التي الذي اللي كان انا انت احنا مع لا لم لن مش هيك شو ليش شلون "
    "شنو ماكو اكو هسه كلش عشان واش يا كيف": 3,
    "از است را در كه براي شده بود نيست هست هستم هستي خيلي شما ميشه اون چرا چه دارم داره خوبي "
    "خوبه دوستان امروز بايد اور نهين": -3,
}
_ARTICLE = 2  # for a word that begins with al-
_ALEF, _LAM = map(ord, "ال")


def is_arabic(tokens: Tokens, languages: pl.Series) -> NDArray[np.bool_]:
    """A text's own language code is believed, if it has Arabic words; one without is judged."""
    words = tokens.offsets, tokens.kinds, tokens.starts, tokens.characters
    own, others = _count_scripts(*words)
    if not own.any():
        return np.zeros(len(tokens), np.bool_)
    found = (own > 0) & languages.cast(pl.String).eq_missing("ar").to_numpy()
    judged = (own > 0) & (2 * own >= others) & languages.is_null().to_numpy()
    if judged.any():
        index, votes, letter_votes = _votes()
        word_votes = votes[index.find(tokens.hashes)]
        # The folded characters have lost what tells Persian's yeh and kaf from Arabic's.
        written = tokens.written
        found |= judged & (_lean(*words, tokens.ends, written, word_votes, letter_votes) >= 0)
    return np.asarray(found)


def plain_hashes(tokens: Tokens) -> NDArray[np.uint64]:
    """Return the tokens' hashes as if with no lam-alef ligature, nor hamza on waw or yeh."""
    odd = np.flatnonzero(_oddly_spelled(tokens.starts, tokens.ends, tokens.characters))
    if not len(odd):
        return tokens.hashes
    plain = tokens.spellings(odd).str.normalize("NFKC").str.replace_many(["ؤ", "ئ"], ["و", "ي"])
    hashes = tokens.hashes.copy()
    hashes[odd] = hash_words(plain.to_list())
    return hashes


@kernel
def _oddly_spelled(starts: Any, ends: Any, characters: Any) -> Any:
    odd = np.zeros(len(starts), np.bool_)
    for token in range(len(starts)):
        for i in range(starts[token], ends[token] if characters[starts[token]] >= 0x620 else 0):
            letter = characters[i]
            odd[token] |= (letter == 0x624) | (letter == 0x626) | (0xFEF5 <= letter <= 0xFEFC)
    return odd


@cache
def _votes() -> tuple[WordIndex, NDArray[np.int8], NDArray[np.int8]]:
    by_word = {word: vote for words, vote in _WORDS.items() for word in words.split()}
    by_letter = np.zeros(256, np.int8)
    for letters, vote in _LETTERS.items():
        by_letter[[ord(letter) - 0x600 for letter in letters]] = vote
    return WordIndex(hash_words([*by_word])), np.array([*by_word.values(), 0], np.int8), by_letter


@kernel
def _count_scripts(offsets: Any, kinds: Any, starts: Any, characters: Any) -> tuple[Any, Any]:
    """Count each text's words in Arabic script and in others. Hashtags count if it has no more."""
    own, others = np.zeros(len(offsets) - 1, np.int32), np.zeros(len(offsets) - 1, np.int32)
    for row in range(len(own)):
        tags = 0
        for token in range(offsets[row], offsets[row + 1]):
            first = characters[starts[token]]
            arabic = 0x620 <= first < 0x700 or 0xFEF5 <= first <= 0xFEFC
            own[row] += arabic and kinds[token] == WORD
            others[row] += not arabic and kinds[token] == WORD
            tags += arabic and kinds[token] == HASHTAG
        if own[row] + others[row] == 0:
            own[row] = tags
    return own, others


@kernel
def _lean(
    offsets: Any,
    kinds: Any,
    starts: Any,
    characters: Any,
    ends: Any,
    written: Any,
    word_votes: Any,
    letter_votes: Any,
) -> Any:
    leans = np.zeros(len(offsets) - 1, np.int64)
    for row in range(len(leans)):
        lean = 0
        for token in range(offsets[row], offsets[row + 1]):
            start, end = starts[token], ends[token]
            lean += word_votes[token]
            if end - start > 3 and characters[start] == _ALEF and characters[start + 1] == _LAM:
                lean += _ARTICLE
            for i in range(start, end):
                if written[i] >> 8 == 6:
                    lean += letter_votes[written[i] & 0xFF]
        leans[row] = lean
    return leans
