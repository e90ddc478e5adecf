"""Any other table, by the names that its columns usually have."""

from collections.abc import Mapping

import polars as pl

from isogloss.read.cells import NESTED, cell, filled, has, key, numbers, value
from isogloss.read.formats.format import LOOSE_PAIR, Format, outcome
from isogloss.read.values.plain_text import without_tags

# The first name that a table has wins. Case and separators do not count.
_USUAL_NAMES = {
    "id": "id_str tweet_id_str tweet_id status_id post_id id comment_id message_id uri",
    "author": "author_id user_id_str user_id from_user_id account_id author_did author user uid",
    "handle": "handle screen_name user_screen_name author_handle author_username user_handle "
    "user_username from_user username author_name account",
    "created_at": "created_at tweet_created_at created_utc date_time timestamp_utc timestamp "
    "tweet_at tweet_date tweet_time tweet_timestamp tweet_created post_date posted_at published_at "
    "date_created creation_date created_date created_time created date timestamp_ms time "
    "published posted datum fecha day",
    "text": "full_text text tweet_text original_tweet tweet tweet_content raw_content post_text "
    "status_text content body message post comment comment_text tweets sentence selftext caption "
    "texte texto tekst النص",
    "lang": "lang language tweet_lang tweet_language language_code",
    "lat": "lat latitude geo_lat tweet_lat coordinates_latitude coordinates_lat geo_latitude "
    "location_lat location_latitude",
    "lon": "lon longitude lng long geo_lon geo_lng geo_long tweet_lon coordinates_longitude "
    "coordinates_lon coordinates_lng geo_longitude location_lon location_lng location_longitude",
    "lat_lon": "lat_lon lat_lng lat_long geo_coordinates geo_coords tweet_coord",
    "lon_lat": "lon_lat lng_lat long_lat coordinates_coordinates geometry_coordinates coords_coords",
    "pair": "coordinates coords geo point geometry",
    "place": "place_full_name place_name place tweet_place",
    "place_level": "place_level place_type place_place_type",
    "place_country": "place_country_code place_country",
    "profile_location": "profile_location user_location author_location location user_loc tweet_location",
    "time_zone": "user_time_zone time_zone",
    "followers": "followers followers_count follower_count user_followers user_followers_count "
    "author_followers",
    "mentions": "mentions user_mentions mentions_screen_name",
    "reply_to": "reply_to in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id "
    "in_reply_to_id reply_to_status_id reply_to_id reply_id in_reply_to",
    "is_repost": "is_repost is_retweet is_rt",
}
_WHOLE_TEXT = (
    "retweeted_status.extended_tweet.full_text",
    "retweeted_status.full_text",
    "retweeted_status.text",
    "extended_tweet.full_text",
)
# What R, pandas and databases write for a missing value. "NA" is also Namibia, but seldom.
_MISSING = ["NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>", "NaT", "\\N", "[]"]
_POINT_FIELDS = ("lat", "lon", "lat_lon", "lon_lat", "pair")


def usual_names(field: str, named: Mapping[str, str]) -> list[str]:
    """The headers that may hold a field, given the ones that the user has named."""
    if field in named:
        return [named[field]]
    if field in ("lat", "lon") and named.keys() & {"lat_lon", "lon_lat"}:
        return []
    taken = {key(name) for other, name in named.items() if {field, other} != {"author", "handle"}}
    return [name for name in _USUAL_NAMES.get(field, "").split() if key(name) not in taken]


def headers_for(needs: str, named: Mapping[str, str]) -> list[str]:
    """The headers of which a table must have one, for a command that needs this field."""
    fields = (
        ("profile_location", "place", *_POINT_FIELDS) if needs == "profile_location" else (needs,)
    )
    return [name for field in fields for name in usual_names(field, named)]


def plain_table(named: Mapping[str, str], needs: str) -> Format:
    def raw(field: str) -> pl.Expr:
        return pl.coalesce(*map(cell, usual_names(field, named)), pl.lit(None, pl.String))

    def read(field: str) -> pl.Expr:
        values = (filled(cell(name)) for name in usual_names(field, named))
        found = (
            pl.coalesce(*values, pl.lit(None, pl.String))
            if field in ("text", "author")
            else filled(raw(field))
        )
        found = found.str.strip_chars()
        return found if field == "text" else pl.when(~found.is_in(_MISSING)).then(found)

    columns = {
        field: read(field) for field in (*_USUAL_NAMES, *named) if field not in _POINT_FIELDS
    }
    whole = [] if "text" in named else [value(*_WHOLE_TEXT)]
    columns["text"] = without_tags(pl.coalesce(*whole, columns["text"]))
    columns["created_at"] = _with_time(columns["created_at"])
    # A list of objects names its handles in its own way, so the text is the better source.
    given = raw("mentions").str.contains(r"^[^{]*\pL[^{]*$") & ~raw("mentions").is_in(_MISSING)
    columns["mentions"] = pl.when(given).then(raw("mentions"))
    columns |= _point(read("lat"), read("lon"), raw("lat_lon"), raw("lon_lat"), raw("pair"))
    not_text = raw("text").str.starts_with(NESTED) & columns["text"].is_null()
    columns |= outcome("rejected", {"the text is a list or an object": not_text})
    return Format("table", has(*headers_for(needs, named)), columns)


def _with_time(date: pl.Expr) -> pl.Expr:
    """Join a date to the time of day that some tables keep in a column of its own."""
    clock = value("time").str.replace(r"^1899-12-3[01] ", "")
    day = date.str.strip_suffix(" 00:00:00")
    apart = clock.str.contains(r"^[0-9]{1,2}:[0-9]{2}") & ~day.str.contains(r":|^[0-9]{9,}$")
    return pl.when(apart).then(day + " " + clock).otherwise(date)


def _point(
    lat: pl.Expr, lon: pl.Expr, lat_lon: pl.Expr, lon_lat: pl.Expr, pair: pl.Expr
) -> dict[str, pl.Expr]:
    # GeoJSON and WKT put longitude first. A bare pair could be either way round.
    lon_lat = pl.coalesce(
        lon_lat, pl.when(pair.str.contains(rf"(?i)point|^{NESTED}?\[")).then(pair)
    )
    first, second = (
        pl.coalesce(
            numbers(cells).list.get(position, null_on_oob=True)
            for cells, position in ((lon_lat, 1 - at), (lat_lon, at), (pair, at))
        )
        for at in (0, 1)
    )
    loose = lat.is_null() & lat_lon.is_null() & lon_lat.is_null() & first.is_not_null()
    return {
        "lat": pl.coalesce(lat, first),
        "lon": pl.coalesce(lon, second),
        LOOSE_PAIR: pl.when(loose).then(pl.lit("true")),
    }
