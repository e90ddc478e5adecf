"""The language that a post's text shows, where its export gives none."""

import numpy as np
import polars as pl
import pycld2

from isogloss.text.arabic import is_arabic
from isogloss.text.english import plainly_english
from isogloss.text.language_codes import language_codes
from isogloss.text.tokens import Tokens, tokenize

# Links, handles and hashtags say little about the language around them. CLD2 refuses controls.
_NOISE = r"https?://\S+|www\.\S+|[@#]\w+|^RT |[\p{Cc}\p{Noncharacter_Code_Point}]"
# On a few words CLD2 names rare languages far more often than they are written.
_WIDELY_WRITTEN = frozenset(
    (
        "en",
        "es",
        "pt",
        "fr",
        "de",
        "it",
        "nl",
        "tr",
        "id",
        "pl",
        "ar",
        "fa",
        "ur",
        "ru",
        "uk",
        "hi",
        "zh",
        "ja",
    )
)
_FEW_WORDS = 3


def identify(texts: pl.Series) -> pl.Series:
    """Return each text's language code, or null where the text does not show it."""
    return complete(tokenize(texts), pl.repeat(None, len(texts), dtype=pl.String, eager=True))


def complete(tokens: Tokens, languages: pl.Series) -> pl.Series:
    """Fill in the languages that are null, where the text shows them.

    Plain English and Arabic are told from the tokens. CLD2, many times slower, reads the rest.
    """
    languages = languages.cast(pl.String).alias("lang")
    unknown = languages.is_null().to_numpy()
    if not unknown.any():
        return languages
    if 2 * unknown.sum() < len(unknown):
        # Tokenising a few texts again is quicker than judging them all.
        return languages.scatter(np.flatnonzero(unknown), identify(tokens.texts.filter(unknown)))
    arabic, english = is_arabic(tokens, languages), plainly_english(tokens)
    rest = np.flatnonzero(unknown & ~arabic & ~english)
    words = tokens.texts.gather(rest).str.normalize().str.replace_all(_NOISE, " ")
    named = language_codes(pl.Series(list(map(_detect, words.to_list())), dtype=pl.String))
    plain = pl.when(pl.lit(arabic)).then(pl.lit("ar")).when(pl.lit(english)).then(pl.lit("en"))
    # Only `is_arabic` says what is Arabic, so that every command agrees on it.
    found = pl.select(plain).to_series().scatter(rest, named.replace("ar", None))
    return languages.fill_null(found)


def _detect(text: str) -> str | None:
    reliable, _, languages = pycld2.detect(text, isPlainText=True)
    code: str = languages[0][1]
    if reliable and (code in _WIDELY_WRITTEN or not _could_be_short_english(text)):
        return code
    code = pycld2.detect(text, isPlainText=True, bestEffort=True)[2][0][1]
    likely = code == "en" or (code in _WIDELY_WRITTEN and not _could_be_short_english(text))
    return code if likely else None


def _could_be_short_english(text: str) -> bool:
    return len(text.split()) <= _FEW_WORDS and all(c.isascii() or not c.isalpha() for c in text)
