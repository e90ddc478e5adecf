"""Tweets as snscrape writes them, and as twscrape does after it."""

import polars as pl

from isogloss.read.cells import has, listed, value
from isogloss.read.formats.format import Format, true_if
from isogloss.read.formats.twitter import tweet_mentions

_TEXT = value("retweetedTweet.rawContent", "retweetedTweet.content", "rawContent", "content")
# For a tweet with no point of its own, snscrape gives a corner of the place's box.
_IN_TOWN = ~value("place.type").is_in(["admin", "country"]).fill_null(False)

SNSCRAPE = Format(
    "snscrape",
    has("rawContent", "content") & has("user.username") & has("date"),
    {
        "id": value("id_str", "id"),
        "author": value("user.id_str", "user.id"),
        "handle": value("user.username"),
        "created_at": value("date"),
        "text": _TEXT,
        "lang": value("lang"),
        "lat": pl.when(_IN_TOWN).then(value("coordinates.latitude")),
        "lon": pl.when(_IN_TOWN).then(value("coordinates.longitude")),
        "place": value("place.fullName"),
        "place_level": value("place.type"),
        "place_country": value("place.countryCode"),
        "profile_location": value("user.location"),
        "followers": value("user.followersCount"),
        "mentions": tweet_mentions(
            _TEXT, value("retweetedTweet.user.username"), listed("mentionedUsers", "username")
        ),
        "reply_to": value("inReplyToTweetId"),
        "is_repost": true_if(value("retweetedTweet.id").is_not_null()),
    },
    "twitter",
)
