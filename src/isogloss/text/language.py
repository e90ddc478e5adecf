"""The language of a post: the code that its export gives, or else what CLD2 makes of its text."""

from functools import cache

import polars as pl
import pycld2

# Links, handles and hashtags say little about the language around them. CLD2 refuses controls.
_NOISE = r"https?://\S+|www\.\S+|[@#]\w+|\bRT\b|[\p{Cc}\p{Cn}]"
# Codes that were withdrawn, and that Twitter and CLD2 still use.
_RENAMED = {"in": "id", "iw": "he", "ji": "yi", "jw": "jv", "nb": "no", "fil": "tl", "mo": "ro"}
# Twitter's codes for posts of only links, hashtags or media, and other ways to say unknown.
_NO_LANGUAGE = [
    "und",
    "qam",
    "qct",
    "qht",
    "qme",
    "qst",
    "zxx",
    "art",
    "un",
    "xx",
    "xxx",
    "mul",
    "nan",
    "na",
]


def language_codes(given: pl.Series) -> pl.Series:
    """Turn tags and names (en-GB, iw, English) into codes, and null where they name no language."""
    codes = {tag: _code(tag) for tag in given.drop_nulls().unique()}
    return given.replace_strict(codes, default=None, return_dtype=pl.String)


def identify(texts: pl.Series) -> pl.Series:
    """Return each text's language code, or null where the text does not show it."""
    words = texts.fill_null("").str.replace_all(_NOISE, " ")
    return language_codes(pl.Series("lang", map(_detect, words.to_list()), dtype=pl.String))


def _detect(text: str) -> str | None:
    reliable, _, languages = pycld2.detect(text, isPlainText=True)
    return str(languages[0][1]) if reliable else None


def _code(tag: str) -> str | None:
    tag = tag.strip().lower()
    code = _codes_by_name().get(tag, tag).replace("_", "-").partition("-")[0]
    known = code.isascii() and code.isalpha() and len(code) in (2, 3) and code not in _NO_LANGUAGE
    return _RENAMED.get(code, code) if known else None


@cache
def _codes_by_name() -> dict[str, str]:
    return {name.lower(): code for name, code in pycld2.LANGUAGES}
