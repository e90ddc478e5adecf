"""Bluesky: Jetstream events, post views and feed items. A post's id is its at:// address."""

import polars as pl

from isogloss.read.cells import first_listed, has, listed, value
from isogloss.read.formats.format import DELETES, VERSION, Format, outcome
from isogloss.read.values.mentions import BLUESKY_MENTION, mentions_in


def _record_columns(at: str) -> dict[str, pl.Expr]:
    return {
        "created_at": value(at + "createdAt"),
        "text": value(at + "text"),
        "lang": first_listed(at + "langs"),
        "reply_to": value(at + "reply.parent.uri"),
    }


def _view_columns(at: str) -> dict[str, pl.Expr]:
    return _record_columns(at + "record.") | {
        "id": value(at + "uri"),
        "author": value(at + "author.did"),
        "handle": value(at + "author.handle").replace("handle.invalid", None),
        "followers": value(at + "author.followersCount"),
        "mentions": mentions_in(value(at + "record.text"), BLUESKY_MENTION),
        "is_repost": pl.lit("false"),
    }


_ADDRESS = pl.format(
    "at://{}/{}/{}", value("did"), value("commit.collection"), value("commit.rkey")
)
_IS_POST = (value("commit.collection") == "app.bsky.feed.post").fill_null(False)
_IS_DELETE = _IS_POST & (value("commit.operation") == "delete")

JETSTREAM = Format(
    "bluesky_jetstream",
    has("did") & has("time_us"),
    _record_columns("commit.record.")
    | {
        "id": _ADDRESS,
        # Events name people by DID alone, so that is their handle too.
        "author": value("did"),
        "mentions": listed("commit.record.facets", "did").fill_null(""),
        "is_repost": pl.lit("false"),
        VERSION: value("time_us"),
        DELETES: pl.when(_IS_DELETE).then(_ADDRESS),
        **outcome(
            "notices",
            {
                "a delete notice": _IS_DELETE,
                "a repost event, which carries no text": value("commit.collection")
                == "app.bsky.feed.repost",
                "an event that is not a post": ~_IS_POST,
            },
        ),
    },
    "bluesky",
)

POST_VIEW = Format(
    "bluesky", has("uri") & has("author.did") & has("record.text"), _view_columns(""), "bluesky"
)

_ITEM = _view_columns("post.")
FEED_ITEM = Format("bluesky", has("post.uri") & has("post.record.text"), _ITEM, "bluesky")
FEED_REPOST = Format(
    "bluesky",
    FEED_ITEM.claims & value("reason.by.did").is_not_null(),
    _ITEM
    | {
        # Older feeds do not give the repost's own address.
        "id": pl.coalesce(
            value("reason.uri"), pl.format("{}#{}", value("post.uri"), value("reason.by.did"))
        ),
        "author": value("reason.by.did"),
        "handle": value("reason.by.handle"),
        "followers": value("reason.by.followersCount"),
        "created_at": value("reason.indexedAt"),
        "mentions": pl.concat_str(
            _ITEM["handle"], _ITEM["mentions"], separator=" ", ignore_nulls=True
        ),
        "reply_to": pl.lit(None, pl.String),
        "is_repost": pl.lit("true"),
    },
    "bluesky",
)
