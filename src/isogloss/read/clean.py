"""From the text of each field to typed values. Nothing here looks beyond its own row."""

import polars as pl

from isogloss.read.dispatch import FINISHED, NATIVE
from isogloss.read.formats.format import BOX, IDENTITY, LOOSE_PAIR, VERSION
from isogloss.read.options import Settings
from isogloss.read.values import ids
from isogloss.read.values.dates import parse_dates
from isogloss.read.values.mentions import handle_list, mentions_in
from isogloss.read.values.plain_text import without_entities
from isogloss.read.values.points import box_centre, is_point, parse_count, parse_degrees
from isogloss.text.language import identify, language_codes

_PLACE_LEVELS = {
    **dict.fromkeys(("city", "poi", "neighborhood"), "city"),
    **dict.fromkeys(("region", "admin"), "region"),
    "country": "country",
}
_TRUTH = {
    **dict.fromkeys(
        ("true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero", "waar"), True
    ),
    **dict.fromkeys(
        ("false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso", "onwaar"), False
    ),
}


def clean(fields: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Return the posts with typed columns, and the notes on each that later steps need."""
    text = pl.col(pl.String).exclude("mentions").str.strip_chars()
    posts = fields.with_columns(text.replace("", None))
    posts = _with_plain_text(posts)
    posts = posts.with_columns(
        *parse_dates(posts["created_at"], settings.timezone),
        lang=_languages(posts, settings),
    )
    query = posts.lazy().with_columns(
        ids.plain_id(pl.col("id", "author", "reply_to")),
        parse_degrees(pl.col("lat")).alias("lat"),
        parse_degrees(pl.col("lon")).alias("lon"),
        pl.col("handle").str.strip_prefix("@"),
        pl.col("place_country").str.to_uppercase().str.extract("^[A-Z]{2}$", 0),
        pl.col("place_level").str.to_lowercase().replace_strict(_PLACE_LEVELS, default=None),
        parse_count(pl.col("followers")).alias("followers"),
        pl.col(VERSION).cast(pl.Int64, strict=False).fill_null(0),
        pl.col(LOOSE_PAIR).is_not_null(),
        mentions=handle_list(_mentions()),
        is_repost=_is_repost(),
        had_point=pl.col("lat").is_not_null() | pl.col("lon").is_not_null(),
    )
    query = query.with_columns(**_place_point(), **_identity())
    return query.drop(BOX, IDENTITY, FINISHED).collect(engine="in-memory")


def _with_plain_text(posts: pl.DataFrame) -> pl.DataFrame:
    as_written = pl.col(FINISHED) | pl.col("platform").eq_missing("bluesky")
    return posts.with_columns(
        pl.when(as_written).then(name).otherwise(without_entities(posts[name]))
        for name in ("text", "profile_location")
    ).with_columns(pl.col("text").fill_null("").str.replace_all(r"\r+\n?", "\n").str.strip_chars())


def _languages(posts: pl.DataFrame, settings: Settings) -> pl.Series:
    languages = language_codes(posts["lang"])
    unknown = (languages.is_null() & ~posts[FINISHED]).arg_true()
    if len(unknown) and (settings.language or settings.lang):
        languages.scatter(unknown, identify(posts["text"].gather(unknown)))
    return languages


def _mentions() -> pl.Expr:
    return pl.coalesce("mentions", mentions_in(pl.when(pl.col("mentions").is_null()).then("text")))


def _is_repost() -> pl.Expr:
    given = pl.col("is_repost").str.to_lowercase().replace_strict(_TRUTH, default=None)
    return pl.coalesce(given, pl.col("text").str.contains(r"^RT @\w"))


def _place_point() -> dict[str, pl.Expr]:
    centre = box_centre(pl.when(pl.col("place_level") == "city").then(BOX))
    lat, lon = (
        pl.coalesce(parse_degrees(pl.col(name)), middle.round(7))
        for name, middle in zip(("place_lat", "place_lon"), centre, strict=True)
    )
    valid = is_point(lat, lon)
    return {"place_lat": pl.when(valid).then(lat), "place_lon": pl.when(valid).then(lon)}


def post_key(platform: pl.Expr, post_id: pl.Expr) -> pl.Expr:
    # In a plain table, a long number is taken for a tweet's id, so that it matches other exports.
    platform = platform.fill_null(pl.when(ids.is_long(post_id)).then(pl.lit("twitter")))
    return pl.when(post_id.is_not_null()).then(pl.struct(p=platform, i=post_id).hash())


def _identity() -> dict[str, pl.Expr]:
    post_id, platform = pl.col("id"), pl.col("platform")
    # A table's short ids may be row numbers, which another file uses for other posts.
    exact = (
        pl.col(NATIVE) | (ids.is_long(post_id) & ~ids.looks_rounded(post_id))
    ) & ~ids.is_scientific(post_id)
    return {
        "id_key": post_key(platform, post_id),
        "post_key": post_key(platform, pl.coalesce(IDENTITY, post_id)),
        "content_key": pl.when(~exact).then(pl.struct("author", "handle", "text").hash()),
        "length": pl.col("text").str.len_bytes(),
    }
