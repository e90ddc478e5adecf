"""Text as its author saw it, without markup."""

import html

import polars as pl

from isogloss.read.values.sparse import patch

# Only tags that exports use: anything else in angle brackets is what somebody wrote.
_TAG_NAMES = (
    "a|b|i|u|s|p|br|em|strong|span|div|del|pre|code|blockquote|ul|ol|li|img|h[1-6]|sub|sup|font|"
    "small|ruby|rt|rp|hr|html|body"
)
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+))*\s*"""
_TAG = f"(?i)</?(?:{_TAG_NAMES}){_ATTRIBUTES}/?>"
_PARAGRAPH_BREAK = rf"(?i)</p>\s*<p{_ATTRIBUTES}>"
_LINE_BREAK = r"(?i)<br\s*/?>|</(?:p|li|div|blockquote|pre|h[1-6])>"
# Control characters in this range are Windows-1252 punctuation that some tool took for Latin-1.
_ESCAPE = r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});|[\x80-\x9f]"
_LATIN_1 = b"\xc2"  # in UTF-8, those controls start with this


def without_tags(text: pl.Expr) -> pl.Expr:
    return (
        text.str.replace_all(_PARAGRAPH_BREAK, "\n\n")
        .str.replace_all(_LINE_BREAK, "\n")
        .str.replace_all(_TAG, "")
    )


def _without_entities(texts: pl.Series) -> pl.Series:
    escapes = texts.str.extract_all(_ESCAPE).explode().drop_nulls().unique()
    plain = {e: html.unescape(e if len(e) > 1 else f"&#{ord(e)};") for e in escapes}
    # An unknown name stays, although a browser would read &notes; as ¬es;.
    known = {e: text for e, text in plain.items() if len(text) <= 2}
    return texts.str.replace_many(known) if known else texts


def plain_text(texts: pl.Series) -> pl.Series:
    """Decode entities, and write every line break as \\n."""
    return patch(
        texts,
        texts.str.contains_any(["&", "\r"]) | texts.cast(pl.Binary).bin.contains(_LATIN_1),
        texts,
        lambda some: _without_entities(some).str.replace_all(r"\r+\n?", "\n"),
    )


def trimmed(cells: pl.Series) -> pl.Series:
    """Without spaces at either end, and null where that leaves nothing."""
    if not cells.count():
        return cells
    bare = cells.str.strip_chars()
    return bare.set(bare == "", None)
