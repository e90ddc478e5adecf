"""The names that the columns of a plain table usually have."""

from collections.abc import Mapping

from isogloss.read.cells import key

POINT_FIELDS = ("lat", "lon", "lat_lon", "lon_lat", "pair")

# The first name that a table has wins. Case and separators do not count.
_NAMES = {
    "id": "id_str tweet_id_str tweet_id status_id post_id id comment_id message_id uri",
    "author": "author_id user_id_str user_id from_user_id account_id author_did uid author user",
    "handle": "handle screen_name user_screen_name author_handle author_username user_handle "
    "user_username from_user username author_name account author user",
    "created_at": "created_at tweet_created_at created_utc date_time timestamp_utc "
    "timestamp tweet_at tweet_date tweet_time tweet_timestamp tweet_created "
    "post_date posted_at published_at date_created creation_date created_date "
    "created_time created date timestamp_ms time published posted datum fecha",
    "text": "full_text text tweet_text original_tweet tweet tweet_content raw_content post_text "
    "status_text content body message post comment comment_text tweets sentence "
    "selftext caption texte texto tekst النص",
    "lang": "lang language tweet_lang tweet_language language_code",
    "lat": "lat latitude geo_lat tweet_lat coordinates_latitude coordinates_lat geo_latitude "
    "location_lat location_latitude",
    "lon": "lon longitude lng long geo_lon geo_lng geo_long tweet_lon coordinates_longitude "
    "coordinates_lon coordinates_lng geo_longitude location_lon location_lng "
    "location_longitude",
    "lat_lon": "lat_lon lat_lng lat_long geo_coordinates geo_coords tweet_coord geo",
    "lon_lat": "lon_lat lng_lat long_lat coordinates_coordinates geometry_coordinates "
    "coords_coords",
    "pair": "coordinates coords point geometry",
    "place": "place_full_name place_name place tweet_place",
    "place_level": "place_level place_type place_place_type",
    "place_country": "place_country_code place_country",
    "profile_location": "profile_location user_location author_location location user_loc "
    "tweet_location",
    "time_zone": "user_time_zone time_zone",
    "followers": "followers followers_count follower_count user_followers "
    "user_followers_count author_followers",
    "mentions": "mentions user_mentions mentions_screen_name",
    "reply_to": "reply_to in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id "
    "in_reply_to_id reply_to_status_id reply_to_id reply_id in_reply_to",
    "is_repost": "is_repost is_retweet is_rt",
}
FIELDS = tuple(_NAMES)


def usual_names(field: str, named: Mapping[str, str]) -> list[str]:
    """The headers that may hold a field, given the ones that the user has named."""
    if field in named:
        return [named[field]]
    if field in ("lat", "lon") and named.keys() & {"lat_lon", "lon_lat"}:
        return []
    taken = {key(name) for other, name in named.items() if {field, other} != {"author", "handle"}}
    return [name for name in _NAMES.get(field, "").split() if key(name) not in taken]


def headers_for(needs: str, named: Mapping[str, str]) -> list[str]:
    """The headers of which a table must have one, for a command that needs this field."""
    fields = (
        ("profile_location", "place", *POINT_FIELDS) if needs == "profile_location" else (needs,)
    )
    return [name for field in fields for name in usual_names(field, named)]
