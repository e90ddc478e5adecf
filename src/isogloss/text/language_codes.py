"""One code for each of the ways in which exports and people name a language."""

from functools import cache

import polars as pl
import pycld2

# Withdrawn codes that Twitter and CLD2 still use. What CLD2 calls Scots is nearly always English.
_RENAMED = {"in": "id", "iw": "he", "ji": "yi", "jw": "jv", "nb": "no", "fil": "tl", "sco": "en"}
# Twitter's codes for posts of only links, hashtags or media, and other ways to say unknown.
_NO_LANGUAGE = frozenset(
    ("und", "qam", "qct", "qht", "qme", "qst", "zxx", "art", "un", "xx", "xxx", "mul", "nan", "na")
)


def language_codes(given: pl.Series) -> pl.Series:
    """Turn tags and names (en-GB, iw, English) into codes, and null where they name no language."""
    codes = {tag: _code(tag) for tag in given.drop_nulls().unique()}
    return given.replace_strict(codes, default=None, return_dtype=pl.String)


def _code(tag: str) -> str | None:
    tag = tag.strip().lower()
    code = _codes_by_name().get(tag, tag).replace("_", "-").partition("-")[0]
    known = code.isascii() and code.isalpha() and len(code) in (2, 3) and code not in _NO_LANGUAGE
    return _RENAMED.get(code, code) if known else None


@cache
def _codes_by_name() -> dict[str, str]:
    return {name.lower(): code for name, code in pycld2.LANGUAGES}
