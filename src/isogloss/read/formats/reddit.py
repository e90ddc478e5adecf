"""Reddit submissions and comments, as the Pushshift and Arctic Shift dumps hold them."""

import polars as pl

from isogloss.read.cells import has, value
from isogloss.read.formats.format import IDENTITY, VERSION, Format, outcome
from isogloss.read.values.mentions import mentions_in

_GONE = ["[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]"]
_IS_COMMENT = value("title").is_null()
_BODY = value("body", "selftext")
_TEXT = pl.concat_str(value("title"), _BODY, separator="\n\n", ignore_nulls=True)
_DELETED = _BODY.is_in(_GONE) | value("title").is_in(_GONE)

REDDIT = Format(
    "reddit",
    has("created_utc") & has("body", "title") & ~has("text"),
    {
        "id": value("id"),
        "author": value("author").replace("[deleted]", None),
        "created_at": value("created_utc"),
        "text": _TEXT,
        "mentions": mentions_in(_TEXT, r"(?-u:\b)u/[A-Za-z0-9_-]+").str.replace_all("u/", ""),
        "reply_to": value("parent_id").str.replace("^t[0-9]_", ""),
        "is_repost": value("crosspost_parent").is_not_null().cast(pl.String),
        # Comments and submissions are numbered apart, so one id can name both.
        IDENTITY: pl.when(_IS_COMMENT).then(pl.lit("t1_")).otherwise(pl.lit("t3_")) + value("id"),
        VERSION: value("edited").str.extract("^[0-9]+", 0),
        **outcome("filtered", {"deleted": _DELETED}),
    },
    "reddit",
)
