"""What the Twitter formats have in common."""

import polars as pl

from isogloss.read.values.mentions import TWITTER_MENTION, mentions_in


def tweet_mentions(text: pl.Expr, *handles: pl.Expr) -> pl.Expr:
    """The export's own list misses those past a cut; the text misses a reply's hidden ones."""
    return pl.concat_str(
        *handles, mentions_in(text, TWITTER_MENTION), separator=" ", ignore_nulls=True
    )
