"""The CSV of twarc-csv: v2 tweets under dotted headers."""

import polars as pl

from isogloss.read.cells import cell, has, listed, value
from isogloss.read.formats.format import Format, true_if
from isogloss.read.formats.twitter import tweet_mentions
from isogloss.read.formats.twitter_v2 import COLUMNS

# It writes a line break as \n, and puts a retweet's whole text in place of the cut one.
_TEXT = COLUMNS["text"].str.replace_all("\\n", "\n", literal=True)
_REPOSTED = value("referenced_tweets.retweeted.id", "retweeted_user_id", "reposted.id")

TWARC_CSV = Format(
    "twarc_csv",
    has("text") & has("referenced_tweets.retweeted.id", "__twarc.version") & ~has("__twarc"),
    COLUMNS
    | {
        "text": _TEXT,
        "mentions": tweet_mentions(
            _TEXT,
            value("retweeted_username"),
            listed("entities.mentions", "username"),
            pl.when(~cell("entities.mentions").str.contains("{", literal=True)).then(
                cell("entities.mentions")
            ),
        ),
        "reply_to": value("referenced_tweets.replied_to.id", "replied.id"),
        "is_repost": true_if(_REPOSTED.is_not_null()),
    },
    "twitter",
)
