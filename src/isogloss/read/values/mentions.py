"""The handles that a post mentions."""

import polars as pl

from isogloss.read.values.sparse import rewrite

# An @ straight after a letter is part of an e-mail address.
_AT = r"(?-u:\B)@"
_DOMAIN = r"[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
TWITTER_MENTION = rf"{_AT}[A-Za-z0-9_]+"
BLUESKY_MENTION = rf"{_AT}{_DOMAIN}"
# Where the platform is not known: a Mastodon address, a Bluesky handle, or a plain one.
_ANY_MENTION = rf"{_AT}(?:[A-Za-z0-9_]+@{_DOMAIN}|[A-Za-z0-9-]+\.bsky\.social|[A-Za-z0-9_]+|\w+)"


def mentions_in(text: pl.Expr, mention: str) -> pl.Expr:
    """The mentions written in the text, joined by spaces."""
    return text.str.extract_all(mention).list.join(" ")


def any_mentions(texts: pl.Series) -> pl.Series:
    without_links = rewrite(texts, "/@", lambda some: some.str.replace_all(r"://\S+", ""))
    return pl.select(mentions_in(pl.lit(without_links), _ANY_MENTION)).to_series()


def handle_lists(handles: pl.Series) -> pl.Series:
    """From handles joined in any way to lists of distinct, lower-case ones."""
    found = (
        handles.fill_null("")
        .str.to_lowercase()
        .str.extract_all(r"[^\s@\x1c,;|'\x22\[\]()][^\s,;|'\x22\[\]()]*")
    )
    pairs = found.to_frame("handle").with_row_index("row").explode("handle").drop_nulls()
    firsts = pairs.filter(pl.struct("row", "handle").hash().is_first_distinct())
    lists = firsts.group_by("row", maintain_order=True).agg("handle")
    rows = pl.int_range(len(handles), dtype=pl.UInt32, eager=True).to_frame("row")
    return rows.join(lists, on="row", how="left", maintain_order="left")["handle"].fill_null([])
