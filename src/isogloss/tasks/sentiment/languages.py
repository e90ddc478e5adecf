"""Which posts are in a language that a model knows."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.errors import IsoglossError
from isogloss.text.language_codes import language_codes
from isogloss.text.stop_words import leans_foreign
from isogloss.text.tokens import Tokens, tokenize
from isogloss.text.utf8 import beyond_ascii

EVERY_LANGUAGE = "all"
_OTHER_SCRIPT = r"[\p{L}--[\p{Latin}\p{Common}]]"
_NOT_IN_LATIN_LETTERS = frozenset(
    ("am", "ar", "bg", "bn", "el", "fa", "he", "hi", "ja", "ko", "ru", "ta", "th", "uk", "ur", "zh")
)


def checked_languages(given: Sequence[str] | str | None) -> list[str]:
    joined = given if isinstance(given, str) else ",".join(given or ())
    names = [name.strip() for name in joined.split(",") if name.strip()]
    if EVERY_LANGUAGE in map(str.lower, names):
        return [EVERY_LANGUAGE]
    codes = language_codes(pl.Series(names, dtype=pl.String))
    if codes.has_nulls():
        raise IsoglossError(
            f"--model-languages {names[codes.is_null().arg_true()[0]]}: not a language. Give "
            f"codes, such as en,fr, or {EVERY_LANGUAGE}."
        )
    return codes.unique(maintain_order=True).to_list()


def _not_english(texts: pl.Series, languages: pl.Series) -> NDArray[np.uint32]:
    """Return the positions of the texts tagged en that are mostly in another script."""
    tagged = (languages.eq_missing("en") & beyond_ascii(texts)).arg_true()
    mixed = tagged.filter(texts.gather(tagged).str.contains(_OTHER_SCRIPT))
    words = texts.gather(mixed).str.replace_all(r"https?://\S+|[@#]\w+|^RT ", "")
    other, latin = (words.str.count_matches(script) for script in (_OTHER_SCRIPT, r"\p{Latin}"))
    return mixed.filter(other > latin).to_numpy()


def written_in(codes: list[str], tokens: Tokens, languages: pl.Series) -> NDArray[np.bool_]:
    """A post too short to tell its language counts, unless its script or its function words are
    another language's. A blank one never does."""
    written = tokens.offsets[1:] > tokens.offsets[:-1]
    if EVERY_LANGUAGE in codes:
        return written
    known = languages.is_in(codes).fill_null(False).to_numpy(writable=True)
    if "en" in codes:
        # Apps that ask the author for a language tag every post en until told otherwise.
        known[_not_english(tokens.texts, languages)] = False
    untold = languages.is_null().to_numpy()
    if untold.any():
        texts = tokens.texts.filter(untold)
        if _NOT_IN_LATIN_LETTERS.issuperset(codes):
            known[untold] = ~texts.str.contains(r"\p{L}").to_numpy()
        else:
            latin = ~texts.str.contains(_OTHER_SCRIPT).to_numpy()
            known[untold] = latin & ~leans_foreign(tokenize(texts), codes)
    return np.asarray(known & written)
