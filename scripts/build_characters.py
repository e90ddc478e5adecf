"""Rebuild the tokeniser's character table: python scripts/build_characters.py

The table ships with the package, so that tokens and their hashes do not change with the Unicode
version of the user's Python. Changing it invalidates every saved model.
"""

import unicodedata

import polars as pl

from isogloss.text import characters as chars

UNSPACED = (
    "CJK UNIFIED",
    "CJK COMPATIBILITY IDEOGRAPH",
    "HIRAGANA",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
)
ARABIC_VARIANTS = str.maketrans("أإآٱىیةک", "ااااييهك")
LATIN_VARIANTS = str.maketrans("łøđıħ", "lodih")


def fold(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character).lower()
    if unicodedata.name(plain[0], "").startswith(("LATIN", "GREEK")):
        plain = "".join(
            c for c in unicodedata.normalize("NFD", plain) if not unicodedata.combining(c)
        )
    return (
        plain.translate(ARABIC_VARIANTS).translate(LATIN_VARIANTS) if len(plain) == 1 else character
    )


def kind(character: str) -> int:
    code, category = ord(character), unicodedata.category(character)
    name = unicodedata.name(character, "")
    plain = unicodedata.normalize("NFKC", character)
    optional_mark = category == "Mn" and name.startswith(
        ("COMBINING", "ARABIC", "HEBREW", "VARIATION")
    )
    if code == 0x200B:
        return chars.SPACE
    if optional_mark or category in ("Cf", "Me") or code == 0x640 or 0x1F3FB <= code <= 0x1F3FF:
        return chars.SILENT
    if 0x1F1E6 <= code <= 0x1F1FF:
        return chars.FLAG_LETTER
    if character in "'’ʼ":
        return chars.APOSTROPHE
    if category[0] in "LM" and name.startswith(UNSPACED):
        return chars.UNSPACED
    if (
        category[0] in "LM"
        or character == "_"
        or (len(plain) == 1 and plain.isalpha() and code > 0x2400)
    ):
        return chars.UPPER if plain.isupper() else chars.LETTER
    if category == "Nd":
        return chars.DIGIT
    if (category == "So" and code >= 0x2190 and code != 0xFFFD) or 0x1F300 <= code <= 0x1FAFF:
        return chars.EMOJI
    return chars.PUNCTUATION if category[0] in "PS" or category == "No" else chars.SPACE


characters = [chr(code) for code in range(chars.TABLE_SIZE)]
table = pl.DataFrame(
    {
        # Stored as a difference, which is mostly zero and so compresses to almost nothing.
        "fold_shift": pl.Series([ord(fold(c)) - ord(c) for c in characters], dtype=pl.Int32),
        "kind": pl.Series([kind(c) for c in characters], dtype=pl.UInt8),
    }
)
table.write_parquet(chars.TABLE_PATH, compression_level=19)
