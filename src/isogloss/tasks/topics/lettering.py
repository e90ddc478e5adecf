"""What the tokeniser takes for words as it stands: fancy letters, and the parts of addresses."""

from collections.abc import Callable
from string import ascii_lowercase

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.read.values.sparse import rewrite
from isogloss.stats.sparse import from_entries, scale_rows
from isogloss.text.tokens import Tokens, tokenize
from isogloss.text.utf8 import beyond_ascii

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
_HOST = r"[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*"
# An e-mail address, or a link with no scheme. "Stay home.In time" must not pass for one.
_ADDRESS = (
    rf"[A-Za-z0-9._+-]+@{_HOST}\.[A-Za-z]+"
    rf"|(?:^|[\s(:]){_HOST}\.(?:(?i:com|org|net|gov|edu|info|co\.[a-z]+)(?-u:\b)\S*|[a-z]{{2}}/\S*)"
)


def plain_letters(texts: pl.Series) -> pl.Series:
    wide = beyond_ascii(texts).arg_true()
    styled = wide.filter(texts.gather(wide).str.contains(_STYLED))
    plain = texts.gather(styled).str.replace_many(_PLAIN | _STAND_INS).str.normalize("NFKC")
    return texts.clone().scatter(styled, plain) if len(styled) else texts


def plain_words(texts: pl.Series) -> pl.Series:
    """Make the letters plain, and each address a link, which is one token and no word."""
    return rewrite(
        plain_letters(texts),
        r"\.[A-Za-z]",
        lambda dotted: dotted.str.replace_all(_ADDRESS, " https://link "),
    )


def as_if(
    tidy: Callable[[pl.Series], pl.Series], count: Callable[[Tokens], csr_array], tokens: Tokens
) -> csr_array:
    """Apply `count`, which gives a row per text, as if to tidied texts. Only the few texts that
    `tidy` changes are tokenised again."""
    counts, tidied = count(tokens), tidy(tokens.texts)
    is_changed = (tidied != tokens.texts).to_numpy()
    if not is_changed.any():
        return counts
    rows = np.flatnonzero(is_changed)
    into_place = from_entries(rows, np.arange(len(rows)), 1, (len(tokens), len(rows)))
    return scale_rows(counts, ~is_changed) + into_place @ count(tokenize(tidied.gather(rows)))
