"""From the text of each field to typed values. Nothing here looks beyond its own row."""

import polars as pl

from isogloss.read.dispatch import FINISHED, NATIVE
from isogloss.read.formats.format import BOX, IDENTITY, LOOSE_PAIR, VERSION
from isogloss.read.options import Settings
from isogloss.read.values import ids
from isogloss.read.values.dates import parse_dates
from isogloss.read.values.mentions import any_mentions, handle_lists
from isogloss.read.values.plain_text import plain_text, trimmed
from isogloss.read.values.points import box_centres, parse_count, parse_degrees, parse_points
from isogloss.read.values.sparse import patch
from isogloss.text.language_codes import language_codes

_PLACE_LEVELS = {
    **dict.fromkeys(("city", "poi", "neighborhood"), "city"),
    **dict.fromkeys(("region", "admin"), "region"),
    "country": "country",
}
_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"), False),
}


def clean(fields: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Return the posts with typed columns, and the notes on each that later steps need."""
    marked_up = ~fields[FINISHED] & fields["platform"].ne_missing("bluesky")
    posts = fields.with_columns(
        patch(fields[name], marked_up, fields[name], plain_text)
        for name in ("text", "profile_location")
    )
    posts = posts.with_columns(map(trimmed, posts.select(pl.col(pl.String).exclude("mentions"))))
    mentions, texts = posts["mentions"], posts["text"].fill_null("")
    posts = posts.with_columns(
        *parse_dates(posts["created_at"], settings.timezone),
        *(ids.plain_ids(posts[name]) for name in ("id", "author", "reply_to")),
        *(parse_degrees(posts[name]) for name in ("lat", "lon")),
        parse_count(posts["followers"]),
        pl.col("handle").str.strip_prefix("@"),
        pl.when(pl.col("place_country").str.len_bytes() == 2).then(
            pl.col("place_country").str.to_uppercase()
        ),
        pl.col("place_level").str.to_lowercase().replace_strict(_PLACE_LEVELS, default=None),
        pl.col(VERSION).cast(pl.Int64, strict=False).fill_null(0),
        pl.col(LOOSE_PAIR).is_not_null(),
        text=texts,
        lang=_languages(posts, settings),
        mentions=handle_lists(patch(mentions, mentions.is_null(), texts, any_mentions)),
        is_repost=_is_repost(texts),
        had_point=pl.col("lat").is_not_null() | pl.col("lon").is_not_null(),
        had_date=pl.col("created_at").is_not_null(),
    )
    return _with_keys(_with_place_point(posts)).drop(BOX, IDENTITY)


def _languages(posts: pl.DataFrame, settings: Settings) -> pl.Series:
    given = language_codes(posts["lang"])
    if not (settings.language or settings.lang):
        return given
    return patch(given, given.is_null() & ~posts[FINISHED], posts["text"], _identify)


def _identify(texts: pl.Series) -> pl.Series:
    # It loads the compiler, which a table that gives its languages does without.
    from isogloss.text.language import identify

    return identify(texts)


def _is_repost(texts: pl.Series) -> pl.Expr:
    given = pl.col("is_repost").str.to_lowercase().replace_strict(_TRUTH, default=None)
    return given.fill_null(texts.str.starts_with("RT @"))


def _with_place_point(posts: pl.DataFrame) -> pl.DataFrame:
    posts = parse_points(posts, "place_lat", "place_lon")
    in_town = pl.col("place_level") == "city"
    if not posts[BOX].count():
        return posts
    centres = box_centres(posts.select(pl.when(in_town).then(BOX)).to_series())
    return posts.with_columns(
        pl.col(f"place_{axis}").fill_null(centres[axis]) for axis in ("lat", "lon")
    )


def post_key(platform: pl.Expr, post_id: pl.Expr) -> pl.Expr:
    # In a plain table, a long number is taken for a tweet's id, so that it matches other exports.
    tweet = pl.when(post_id.str.len_bytes() >= ids.LONG_DIGITS).then(pl.lit("twitter"))
    return pl.when(post_id.is_not_null()).then(post_id.hash() ^ platform.fill_null(tweet).hash(1))


def _with_keys(posts: pl.DataFrame) -> pl.DataFrame:
    post_id, platform = pl.col("id"), pl.col("platform")
    # A table's short ids may be row numbers, which another file uses for other posts.
    given = pl.when(~pl.col(NATIVE)).then(post_id)
    doubtful = ~ids.is_long(given) | ids.looks_rounded(given)
    return posts.with_columns(
        id_key=post_key(platform, post_id),
        post_key=post_key(platform, pl.coalesce(IDENTITY, post_id)),
        content_key=pl.when(doubtful).then(
            pl.col("text").hash()
            ^ pl.coalesce("handle", "author").hash(1)
            ^ pl.col("day_first").hash(2)
        ),
        length=pl.col("text").str.len_bytes(),
    )
