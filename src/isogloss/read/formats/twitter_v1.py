"""Twitter API v1.1 tweets, streamed, searched or hydrated, and the stream's notices."""

import polars as pl

from isogloss.read.cells import FROM_JSON, NESTED, cell, first_listed, has, listed, number_at, value
from isogloss.read.formats.format import BOX, DELETES, IDENTITY, VERSION, Format, outcome, true_if
from isogloss.read.formats.twitter import tweet_mentions


def tweet_columns(at: str = "") -> dict[str, pl.Expr]:
    """The columns of a tweet object whose path starts with `at`."""
    whole = ("note_tweet.text", "extended_tweet.full_text", "full_text", "text")
    text = value(*(at + owner + name for owner in ("retweeted_status.", "") for name in whole))
    reposted = value(at + "retweeted_status.user.screen_name")
    tweet_id = value(at + "id_str", at + "id")
    return {
        "id": tweet_id,
        "author": value(at + "user.id_str", at + "user.id"),
        "handle": value(at + "user.screen_name"),
        "created_at": value(at + "created_at", at + "timestamp_ms"),
        "text": text,
        "lang": value(at + "lang"),
        # `coordinates` is GeoJSON, longitude first; the older `geo` has latitude first.
        "lat": pl.coalesce(
            number_at(at + "coordinates.coordinates", 1), number_at(at + "geo.coordinates", 0)
        ),
        "lon": pl.coalesce(
            number_at(at + "coordinates.coordinates", 0), number_at(at + "geo.coordinates", 1)
        ),
        "place": value(at + "place.full_name", at + "place.name"),
        "place_level": value(at + "place.place_type"),
        "place_country": value(at + "place.country_code"),
        BOX: cell(at + "place.bounding_box.coordinates"),
        "profile_location": value(at + "user.location"),
        "time_zone": value(at + "user.time_zone"),
        "followers": value(at + "user.followers_count"),
        "mentions": tweet_mentions(
            text, reposted, listed(at + "entities.user_mentions", "screen_name")
        ),
        "reply_to": value(at + "in_reply_to_status_id_str", at + "in_reply_to_status_id"),
        "is_repost": true_if((cell(at + "retweeted_status") != "") | reposted.is_not_null()),
        IDENTITY: pl.coalesce(
            value(at + "edit_history.initial_tweet_id"),
            first_listed(at + "edit_history.edit_tweet_ids"),
        ),
        VERSION: tweet_id,
        **outcome("rejected", {"a tweet with no text": text.is_null()}),
    }


# A plain table may borrow the commoner names, but has neither objects nor these long paths.
_HAS_USER = cell("user").str.starts_with(NESTED) & has(
    *("id_str", "user.id_str", "user.screen_name"),
    *("retweeted_status", "in_reply_to_status_id", "truncated"),
)
_LOST_USER = has(FROM_JSON) & has("id_str") & (cell("user") == "")
_ONLY_IN_TWEETS = (
    *("place.bounding_box.coordinates", "extended_tweet.full_text"),
    *("entities.user_mentions", "retweeted_status.user.screen_name"),
)

TWEET = Format(
    "twitter_v1",
    has("text", "full_text", "extended_tweet.full_text")
    & (_HAS_USER | _LOST_USER | has(*_ONLY_IN_TWEETS)),
    tweet_columns(),
    "twitter",
)

_OTHER_NOTICES = ("scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning")

NOTICE = Format(
    "twitter_v1",
    ~has("text", "full_text") & has("delete", "limit", "meta.result_count", *_OTHER_NOTICES),
    {
        DELETES: value("delete.status.id_str", "delete.status.id", "delete.tweet.id"),
        **outcome(
            "notices",
            {
                "a delete notice": has("delete"),
                "a limit notice": has("limit"),
                "a page with no posts": has("meta.result_count"),
                "another stream notice": pl.lit(True),
            },
        ),
    },
    "twitter",
)
