"""Mastodon statuses, from the REST API or the stream."""

import polars as pl

from isogloss.read.cells import cell, has, listed, value
from isogloss.read.formats.format import DELETES, IDENTITY, VERSION, Format, outcome
from isogloss.read.values.plain_text import without_tags

_WARNING = value("reblog.spoiler_text", "spoiler_text")
_CONTENT = without_tags(value("reblog.content", "content"))
# A server leaves its own name off its accounts, and its ids mean nothing on another server.
_ADDRESS = (
    pl.when(value("account.acct").str.contains("@"))
    .then(value("account.acct"))
    .otherwise(
        pl.concat_str(
            value("account.acct"),
            value("account.url").str.extract("//([^/]+)"),
            separator="@",
            ignore_nulls=True,
        ).replace("", None)
    )
)
# Profiles have no location, but many people make it one of their own fields.
_LABELS = r"location|based in|city|lieu|localisation|(?:stand|wohn)?ort|ubicaci(?:.|\\u00f3)n"
_LOCATION_FIELD = rf'(?i)"name":\s*"\W*(?:{_LABELS})\W*",\s*"value":\s*("(?:[^"\\]|\\.)*")'

STATUS = Format(
    "mastodon",
    has("content") & has("account.acct", "spoiler_text", "reblog"),
    {
        "id": value("id"),
        "author": pl.coalesce(_ADDRESS, value("account.id")),
        "handle": value("account.acct"),
        "created_at": value("created_at"),
        "text": pl.concat_str(_WARNING, _CONTENT, separator="\n\n", ignore_nulls=True),
        "lang": value("reblog.language", "language"),
        "profile_location": without_tags(
            cell("account.fields").str.extract(_LOCATION_FIELD).str.json_path_match("$")
        ),
        "followers": value("account.followers_count"),
        "mentions": pl.concat_str(
            value("reblog.account.acct"),
            listed("reblog.mentions", "acct"),
            listed("mentions", "acct"),
            separator=" ",
            ignore_nulls=True,
        ),
        "reply_to": value("in_reply_to_id"),
        "is_repost": (cell("reblog") != "").cast(pl.String).fill_null("false"),
        IDENTITY: value("uri"),
        VERSION: value("edited_at").str.replace_all("[^0-9]", "").str.head(14),
    },
    "mastodon",
)

EVENT = Format(
    "mastodon",
    has("event") & has("payload"),
    {
        DELETES: pl.when(value("event") == "delete").then(value("payload")),
        **outcome(
            "notices",
            {"a delete notice": value("event") == "delete", "another stream notice": pl.lit(True)},
        ),
    },
    "mastodon",
)
