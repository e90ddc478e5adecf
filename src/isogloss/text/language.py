"""The language of a post: the code that its export gives, or else what its text shows."""

from functools import cache

import numpy as np
import polars as pl
import pycld2

from isogloss.text.arabic import is_arabic
from isogloss.text.english import plainly_english
from isogloss.text.tokens import Tokens, tokenize

# Links, handles and hashtags say little about the language around them. CLD2 refuses controls.
_NOISE = r"https?://\S+|www\.\S+|[@#]\w+|^RT |[\p{Cc}\p{Noncharacter_Code_Point}]"
# Withdrawn codes that Twitter and CLD2 still use. What CLD2 calls Scots is nearly always English.
_RENAMED = {"in": "id", "iw": "he", "ji": "yi", "jw": "jv", "nb": "no", "fil": "tl", "sco": "en"}
# Twitter's codes for posts of only links, hashtags or media, and other ways to say unknown.
_NO_LANGUAGE = frozenset(
    ("und", "qam", "qct", "qht", "qme", "qst", "zxx", "art", "un", "xx", "xxx", "mul", "nan", "na")
)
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


def language_codes(given: pl.Series) -> pl.Series:
    """Turn tags and names (en-GB, iw, English) into codes, and null where they name no language."""
    codes = {tag: _code(tag) for tag in given.drop_nulls().unique()}
    return given.replace_strict(codes, default=None, return_dtype=pl.String)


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


def _code(tag: str) -> str | None:
    tag = tag.strip().lower()
    code = _codes_by_name().get(tag, tag).replace("_", "-").partition("-")[0]
    known = code.isascii() and code.isalpha() and len(code) in (2, 3) and code not in _NO_LANGUAGE
    return _RENAMED.get(code, code) if known else None


@cache
def _codes_by_name() -> dict[str, str]:
    return {name.lower(): code for name, code in pycld2.LANGUAGES}
