"""The CSV of DocNow's Hydrator and of twarc's json2csv: v1.1 tweets, flattened."""

from isogloss.read.cells import has, number_at, value
from isogloss.read.formats.format import Format, true_if
from isogloss.read.formats.twitter import tweet_mentions
from isogloss.read.formats.twitter_v1 import tweet_columns

_IS_REPOST = value("retweet_id").is_not_null() | (value("tweet_type") == "retweet")

HYDRATOR = Format(
    "hydrator",
    has("tweet_url") & has("user_screen_name") & has("coordinates") & has("text"),
    tweet_columns()
    | {
        "lat": number_at("coordinates", 1),
        "lon": number_at("coordinates", 0),
        "place": value("place"),
        "mentions": tweet_mentions(value("text"), value("retweet_screen_name")),
        "is_repost": true_if(_IS_REPOST),
    },
    "twitter",
)
