"""The plain spelling under which the gazetteer files a name, and under which text is looked up."""

import polars as pl

_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# Styled letters that Unicode's compatibility forms leave alone.
_STYLED = {
    **dict(zip("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢғ", _ALPHABET.replace("X", "") + "F", strict=True)),
    **{chr(first + i): c for first in (0x1F150, 0x1F170) for i, c in enumerate(_ALPHABET)},
}
_VARIANTS = {
    **dict(zip("łøđıħðəŁØĐƏىیةکς", "lodihdaLODAييهكσ", strict=True)),
    **{"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "þ": "th", "Þ": "Th", "&amp;": "&"},
}
_SHORT_WORDS = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt"}
# Accents, optional Arabic and Hebrew vowels, invisible characters and apostrophes.
_SILENT = (
    r"[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0670\u0640\ufe00-\ufe0f\p{Cf}"
    r"'’‘ʼʻ`--\U000e0000-\U000e007f]"  # but not the letters of a flag such as Scotland's
)

FLAG = r"\p{Regional_Indicator}{2}|🏴[\U000e0000-\U000e007f]+"
# Chinese characters and hiragana have no spaces to go by, so each is a word of its own.
WORD = (
    r"[\p{Han}\p{Hiragana}]|[\p{Katakana}ー]+"
    r"|[\p{L}\p{M}--\p{Han}\p{Hiragana}\p{Katakana}ー]+|[0-9]+|" + FLAG
)


def unstyle(text: pl.Expr) -> pl.Expr:
    """Drop styling, accents, spelling variants and the dots of "L.A.". Case and gaps stay."""
    return (
        text.str.replace_many(_STYLED)
        .str.replace_all("[\u200b´]", " ")
        .str.normalize("NFKD")
        .str.replace_all(_SILENT, "")
        .str.normalize("NFC")
        .str.replace_many(_VARIANTS)
        .str.replace_all(r"\b([A-Za-z])\.([A-Za-z])(?:\.([A-Za-z]))?\b", "$1$2$3")
    )


def plain_word(word: pl.Expr) -> pl.Expr:
    return word.str.to_lowercase().str.replace_all("ς", "σ", literal=True).replace(_SHORT_WORDS)


def plain_name(name: pl.Expr) -> pl.Expr:
    """Return the name's plain words, joined by single spaces."""
    words = unstyle(name).str.extract_all(WORD)
    return words.list.eval(plain_word(pl.element())).list.join(" ")


def plain_names(names: pl.Series) -> pl.Series:
    """As `plain_name`, and quicker where most are one word of English letters."""
    unusual = names.str.contains("[^A-Za-z]").arg_true()
    hard = pl.select(plain_name(pl.lit(names.gather(unusual)))).to_series()
    return pl.select(plain_word(pl.lit(names))).to_series().scatter(unusual, hard)
