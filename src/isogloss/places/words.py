"""Cutting short strings into words, and into the runs of words that could be one name."""

import numpy as np
import polars as pl

from isogloss.places.spelling import WORD, plain_word, unstyle

# What stands between two words, from the tightest to the loosest.
GLUED, SPACE, DASH, COMMA, BREAK, EDGE = range(6)
LOWER, TITLE, CAPITALS, UNCASED = range(4)

MAX_CHARACTERS = 300
MAX_WORDS = 30
_NAME_WORDS = 5
_SPACED_LETTERS = 16
_ADDRESS = r"(?i)https?://\S+|www\.\S+|\S*@\w+\S*|\S+\.(com|org|net|tv|ly|gg|io)\b\S*"
_SEAM = "\x01"
_NOT_WORD = r"[^\p{L}\p{M}\p{Han}0-9\p{Regional_Indicator}🏴]"


def split_words(strings: pl.Series) -> pl.DataFrame:
    """Return a row per word: `row`, plain `word`, `case`, and the gaps `before` and `after` it."""
    text = pl.col("text")
    piece, gap, written = pl.col("piece"), pl.col("gap"), pl.col("written")
    pieces = (
        _prepared(strings)
        .to_frame("text")
        .with_row_index("row")
        .select("row", piece=text.str.extract_all(f"{_NOT_WORD}*(?:{WORD})").list.head(MAX_WORDS))
        .explode("piece")
        .drop_nulls()
    )
    # Most pieces repeat, so each is examined once.
    kinds = (
        pieces.select(piece.unique())
        .with_columns(written=piece.str.replace(f"^{_NOT_WORD}+", ""))
        .with_columns(gap=piece.str.strip_suffix(written))
        .select("piece", word=plain_word(written), case=_case(written), before=_gap(gap, written))
    )
    first = pl.col("row").ne_missing(pl.col("row").shift())
    return (
        pieces.join(kinds, on="piece", maintain_order="left")
        .select("row", "word", "case", before=pl.when(first).then(EDGE).otherwise("before"))
        .with_columns(after=pl.col("before").shift(-1, fill_value=EDGE))
        .cast(dict.fromkeys(["case", "before", "after"], pl.Int8))
    )


def _prepared(strings: pl.Series) -> pl.Series:
    """Drop styling and addresses, and mark the seams of "AustinTX". Most strings need neither."""
    strings = strings.str.head(MAX_CHARACTERS)
    unusual = strings.str.contains(r"[^ ,A-Za-z0-9/|-]|[a-z][A-Z]").arg_true()
    text = unstyle(pl.lit(strings.gather(unusual))).str.replace_all(_ADDRESS, "|")
    seamed = text.str.replace_all(r"(\p{Ll})(\p{Lu})", f"${{1}}{_SEAM}${{2}}")
    return strings.scatter(unusual, pl.select(seamed).to_series())


def _case(written: pl.Expr) -> pl.Expr:
    return (
        pl.when(written.str.contains(r"^\p{Lu}+$"))
        .then(CAPITALS)
        .when(written.str.contains(r"^\p{Lu}"))
        .then(TITLE)
        .when(written.str.contains(r"^\p{Ll}"))
        .then(LOWER)
        .otherwise(UNCASED)
    )


def _gap(gap: pl.Expr, written: pl.Expr) -> pl.Expr:
    return (
        pl.when(gap.is_in(["", _SEAM]) & written.str.contains(r"^[\p{L}0-9]"))
        .then(GLUED)
        .when(gap.str.contains(r"^[ \t#_]*$"))
        .then(SPACE)
        .when(gap.str.contains(r"^(\. *|-)$"))
        .then(DASH)
        .when(gap.str.contains(r"^[ .]*([,،、(]| -|- )[ ,#]*$"))
        .then(COMMA)
        .otherwise(BREAK)
    )


def list_spans(words: pl.DataFrame) -> pl.DataFrame:
    """Return each run of words as `first` and `last` (rows of `words`) and its gazetteer `key`."""
    joins_next = (words["after"] <= DASH).to_numpy()
    is_letter = (words["word"].str.len_chars() == 1).to_numpy()
    first = last = np.arange(words.height)
    keys, spelled_out = words["word"], is_letter
    spans = []
    for length in range(1, _SPACED_LETTERS + 1):
        spans.append((first, last, keys))
        goes_on = joins_next[last] & (spelled_out | (length < _NAME_WORDS))
        if not goes_on.any():
            break
        first, last = first[goes_on], last[goes_on] + 1
        keys = pl.select(
            pl.concat_str(keys.filter(goes_on), words["word"].gather(last))
        ).to_series()
        spelled_out = spelled_out[goes_on] & is_letter[last]
    firsts, lasts, all_keys = zip(*spans, strict=True)
    return pl.DataFrame(
        {
            "first": np.hstack(firsts),
            "last": np.hstack(lasts),
            "key": pl.concat(all_keys, rechunk=True),
        }
    )
