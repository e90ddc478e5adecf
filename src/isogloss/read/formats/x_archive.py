"""The tweets.js of the archive that X gives an account's owner."""

import polars as pl

from isogloss.read.cells import first_listed, has, value
from isogloss.read.formats.format import IDENTITY, Format
from isogloss.read.formats.twitter_v1 import tweet_columns

_OWNER = {
    "author": value("user.id_str", "archive.account_id", "archive.folder"),
    "handle": value("user.screen_name", "archive.username"),
    "profile_location": value("archive.location"),
}
_FIRST_VERSION = pl.coalesce(
    value("tweet.edit_info.edit.initialTweetId"),
    first_listed("tweet.edit_info.initial.editTweetIds"),
)

ARCHIVE = Format(
    "x_archive",
    has("tweet") & has("tweet.id_str") & has("tweet.full_text", "tweet.text"),
    tweet_columns("tweet.") | _OWNER | {IDENTITY: _FIRST_VERSION},
    "twitter",
)
# Until 2020 the tweets had no `tweet` object around them.
OLD_ARCHIVE = Format("x_archive", has("archive.folder"), tweet_columns() | _OWNER, "twitter")
