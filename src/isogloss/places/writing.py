"""Which script a name is in, and which countries write it.

An Arabic word that spells a village in Saudi Arabia may well mean it. One that spells a village in
Mozambique is almost surely just a word.
"""

import numpy as np
import polars as pl

from isogloss.places.columns import Array

LATIN, CYRILLIC, ARABIC, EAST_ASIAN, OTHER_SCRIPT = range(5)

_FIRST_CHARACTERS = {
    "": LATIN,
    "\u0370": OTHER_SCRIPT,
    "\u0400": CYRILLIC,
    "\u0530": OTHER_SCRIPT,
    "\u0600": ARABIC,
    "\u0700": OTHER_SCRIPT,
    "\u3040": EAST_ASIAN,
    "\ud7a4": LATIN,  # flags, which are at home anywhere
}
_COUNTRIES = {
    CYRILLIC: "BG BY KG KZ ME MK MN RS RU TJ UA UZ",
    ARABIC: "AE AF BH DZ EG EH IQ IR JO KW LB LY MA MR OM PK PS QA SA SD SY TN YE",
    EAST_ASIAN: "CN HK JP KP KR MO TW",
    OTHER_SCRIPT: "AM BD BT CY ET GE GR IL IN KH LA LK MM MV NP TH",
}
COUNTRY_SCRIPTS = {code: script for script, codes in _COUNTRIES.items() for code in codes.split()}


def script_of(words: pl.Series) -> Array:
    block = pl.Series(list(_FIRST_CHARACTERS)).search_sorted(words, "right").to_numpy() - 1
    return np.asarray(np.take(list(_FIRST_CHARACTERS.values()), block), dtype=np.int8)
