"""The handles that a post mentions."""

import polars as pl

# Not an e-mail address, nor the path of a link.
_BEFORE = r"(?:^|[^\w@/]|\bRT)"
TWITTER_HANDLE = r"[A-Za-z0-9_]+"
DOMAIN_HANDLE = r"[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
# Where the platform is not known: a Mastodon address, a Bluesky handle, or a plain one.
ANY_HANDLE = rf"\w+@{DOMAIN_HANDLE}|[A-Za-z0-9-]+\.bsky\.social|\w+"


def mentions_in(text: pl.Expr, handle: str = ANY_HANDLE, sign: str = "[@＠]") -> pl.Expr:
    """The handles written in the text, joined by spaces."""
    found = text.str.extract_all(f"{_BEFORE}{sign}(?:{handle})")
    return found.list.eval(pl.element().str.replace(f"(?s)^.*?{sign}", "")).list.join(" ")


def handle_list(handles: pl.Expr) -> pl.Expr:
    """From handles joined in any way to a list of distinct, lower-case ones."""
    found = handles.fill_null("").str.to_lowercase().str.extract_all(r"\w[\w.:@-]*")
    return found.list.unique(maintain_order=True)
