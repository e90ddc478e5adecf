"""The CSV of DocNow's Hydrator and of twarc's json2csv: v1.1 tweets, flattened."""

import polars as pl

from isogloss.read.cells import has, number_at, value
from isogloss.read.formats.format import Format
from isogloss.read.formats.twitter import tweet_mentions
from isogloss.read.formats.twitter_v1 import tweet_columns

_REPOSTED = pl.coalesce(
    value("retweet_id"), pl.when(value("tweet_type") == "retweet").then(pl.lit(""))
)

HYDRATOR = Format(
    "hydrator",
    has("tweet_url") & has("user_screen_name") & has("coordinates") & has("text"),
    tweet_columns()
    | {
        "lat": number_at("coordinates", 1),
        "lon": number_at("coordinates", 0),
        "place": value("place"),
        "mentions": tweet_mentions(value("text"), value("retweet_screen_name")),
        "is_repost": pl.when(_REPOSTED.is_not_null()).then(pl.lit("true")),
    },
    "twitter",
)
