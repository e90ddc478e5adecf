"""X API v2 tweets with their expansions inline, flattened by twarc or out of a page."""

from isogloss.read.cells import cell, first_listed, has, listed, number_at, value
from isogloss.read.formats.format import BOX, IDENTITY, VERSION, Format, outcome, true_if
from isogloss.read.formats.twitter import tweet_mentions

# The `reposted` and `replied` cells are added by twitter_v2_pages.
_TEXT = value("reposted.note_tweet.text", "reposted.text", "note_tweet.text", "text")

COLUMNS = {
    "id": value("id"),
    "author": value("author_id", "author.id"),
    "handle": value("author.username", "username"),
    "created_at": value("created_at"),
    "text": _TEXT,
    "lang": value("lang"),
    "lat": number_at("geo.coordinates.coordinates", 1),
    "lon": number_at("geo.coordinates.coordinates", 0),
    "place": value("geo.full_name", "geo.name"),
    "place_level": value("geo.place_type"),
    "place_country": value("geo.country_code"),
    BOX: cell("geo.geo.bbox"),
    "profile_location": value("author.location"),
    "followers": value("author.public_metrics.followers_count"),
    "mentions": tweet_mentions(
        _TEXT, value("text").str.extract(r"^RT @(\w+):"), listed("entities.mentions", "username")
    ),
    "reply_to": value("replied.id"),
    "is_repost": true_if(has("reposted.id")),
    IDENTITY: first_listed("edit_history_tweet_ids"),
    VERSION: value("id"),
    **outcome("rejected", {"a tweet with no text": _TEXT.is_null()}),
}

_ONLY_IN_V2 = (
    *("v2_page", "__twarc", "edit_history_tweet_ids", "public_metrics", "note_tweet.text"),
    *("author.public_metrics.followers_count", "reposted.id", "replied.id"),
    *("geo.coordinates.coordinates", "geo.geo.bbox", "geo.place_id", "geo.full_name"),
)

TWEET = Format(
    "twitter_v2",
    has("id") & has("text") & has(*_ONLY_IN_V2),
    COLUMNS,
    "twitter",
)
