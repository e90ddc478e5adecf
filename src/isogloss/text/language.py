"""The language of a post: the code that its export gives, or else what CLD2 makes of its text."""

from functools import cache

import polars as pl
import pycld2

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
    words = texts.fill_null("").str.normalize().str.replace_all(_NOISE, " ")
    return language_codes(pl.Series("lang", list(map(_detect, words.to_list())), dtype=pl.String))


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
