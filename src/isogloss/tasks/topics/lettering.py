"""Fancy letters that the tokeniser leaves as they are, because Unicode gives them no plain form."""

from collections.abc import Callable
from string import ascii_lowercase

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.stats.sparse import from_entries, scale_rows
from isogloss.text.tokens import Tokens, tokenize

_SMALL_CAPITALS = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ"
_ENCLOSED = (0x249C, 0x1F110, 0x1F150, 0x1F170)  # where four alphabets in rings and boxes start
_PLAIN = dict(zip(_SMALL_CAPITALS, ascii_lowercase, strict=True)) | {
    chr(first + step): letter for first in _ENCLOSED for step, letter in enumerate(ascii_lowercase)
}
del _PLAIN["x"]
_LIGATURES = "\ufb00-\ufb06\ufef5-\ufefc"  # of Latin letters, and of Arabic lam and alef
_STYLED = f"[{''.join(_PLAIN)}{_LIGATURES}]"
# Ordinary letters of Kazakh and Navajo, which stand in for two small capitals that fonts lack.
_STAND_INS = {"ғ": "f", "ǫ": "q"}


def plain_letters(texts: pl.Series) -> pl.Series:
    styled = texts.str.contains(_STYLED).arg_true()
    plain = texts.gather(styled).str.replace_many(_PLAIN | _STAND_INS).str.normalize("NFKC")
    return texts.clone().scatter(styled, plain) if len(styled) else texts


def as_if_plain(count: Callable[[Tokens], csr_array], tokens: Tokens) -> csr_array:
    """Apply `count`, which gives a row per text. Only the styled texts are tokenised again."""
    counts, is_styled = count(tokens), tokens.texts.str.contains(_STYLED).to_numpy()
    if not is_styled.any():
        return counts
    rows = np.flatnonzero(is_styled)
    plain = count(tokenize(plain_letters(tokens.texts.gather(rows))))
    into_place = from_entries(rows, np.arange(len(rows)), 1, (len(tokens), len(rows)))
    return scale_rows(counts, ~is_styled) + into_place @ plain
