"""Posts as lines of the v1.1 API, with the fields and the bulk that a hydrated tweet has."""

import json
import re

import polars as pl

_USER = (
    '{"id":<user_id>,"id_str":"<user_id>","name":"<author>","screen_name":"<author>",'
    '"location":<profile>,"description":<description>,"url":null,'
    '"entities":{"description":{"urls":[]}},"protected":false,"followers_count":<followers>,'
    '"friends_count":301,"listed_count":4,"created_at":"Tue May 25 03:13:36 +0000 2010",'
    '"favourites_count":3991,"utc_offset":null,"time_zone":<time_zone>,"geo_enabled":false,'
    '"verified":false,"statuses_count":14262,"lang":null,"contributors_enabled":false,'
    '"is_translator":false,"is_translation_enabled":false,"profile_background_color":"C0DEED",'
    '"profile_background_image_url":"http://example.org/images/themes/theme1/bg.png",'
    '"profile_background_image_url_https":"https://example.org/images/themes/theme1/bg.png",'
    '"profile_background_tile":false,'
    '"profile_image_url":"http://example.org/profile_images/<user_id>/photo_normal.jpg",'
    '"profile_image_url_https":"https://example.org/profile_images/<user_id>/photo_normal.jpg",'
    '"profile_banner_url":"https://example.org/profile_banners/<user_id>/1498506253",'
    '"profile_link_color":"1DA1F2","profile_sidebar_border_color":"C0DEED",'
    '"profile_sidebar_fill_color":"DDEEF6","profile_text_color":"333333",'
    '"profile_use_background_image":true,"has_extended_profile":false,"default_profile":true,'
    '"default_profile_image":false,"following":false,"follow_request_sent":false,'
    '"notifications":false,"translator_type":"none","withheld_in_countries":[]}'
)
_TWEET = (
    '{"created_at":"<created_at>","id":<id>,"id_str":"<id>","full_text":<text>,"truncated":false,'
    '"display_text_range":[0,<length>],"entities":{"hashtags":[<hashtags>],"symbols":[],'
    '"user_mentions":[<mentions>],"urls":[<urls>]},'
    r'"source":"\u003ca href=\"http://example.org/android\" rel=\"nofollow\"\u003eTwitter for '
    r'Android\u003c/a\u003e","in_reply_to_status_id":<reply>,"in_reply_to_status_id_str":<reply_str>,'
    '"in_reply_to_user_id":null,"in_reply_to_user_id_str":null,"in_reply_to_screen_name":null,'
    f'"user":{_USER},"geo":<geo>,"coordinates":<coordinates>,"place":null,"contributors":null,'
    '"is_quote_status":false,"retweet_count":1,"favorite_count":0,"favorited":false,'
    '"retweeted":false,"possibly_sensitive":false,"lang":"<lang>"}'
)
_MENTION = '{"screen_name":"$1","name":"$1","id":783214,"id_str":"783214","indices":[0,12]}'
_HASHTAG = '{"text":"$1","indices":[27,39]}'
_URL = '{"url":"$1","expanded_url":"$1","display_url":"example.org/x","indices":[62,85]}'
_DESCRIPTION = (
    "Parent, runner and reader of long books. Views are my own, and reposts are not praise."
)


def v1_lines(posts: pl.DataFrame) -> pl.DataFrame:
    tweet_id = pl.col("number").cast(pl.Int64) * 4_194_301 + 1_234_000_000_000_000_000
    reply = pl.when(pl.col("text").str.starts_with("@")).then((tweet_id - 7).cast(pl.String))
    fields = {
        **{name: pl.col(name) for name in ("user_id", "author", "lang")},
        **{name: _escaped(posts[name]) for name in ("text", "profile", "time_zone")},
        "id": tweet_id,
        "created_at": pl.col("created_at").dt.strftime("%a %b %d %H:%M:%S +0000 %Y"),
        "length": pl.col("text").str.len_chars(),
        "description": pl.lit(f'"{_DESCRIPTION}"'),
        "followers": pl.col("user_id") % 1_999,
        "hashtags": _entities(r"#([A-Za-z0-9_]+)", _HASHTAG),
        "mentions": _entities(r"@([A-Za-z0-9_]+)", _MENTION),
        "urls": _entities(r"(https?://[A-Za-z0-9./]+)", _URL),
        "reply": reply.fill_null("null"),
        "reply_str": ('"' + reply + '"').fill_null("null"),
        "geo": _point("lat", "lon"),
        "coordinates": _point("lon", "lat"),
    }
    pieces = re.split(r"<(\w+)>", _TWEET)
    line = [pl.col(piece) if odd % 2 else pl.lit(piece) for odd, piece in enumerate(pieces)]
    return posts.select(**fields).select(pl.concat_str(line))


def _escaped(strings: pl.Series) -> pl.Series:
    """As the API writes strings: ASCII, with escapes for the rest."""
    return pl.Series([json.dumps(string) for string in strings.to_list()])


def _entities(pattern: str, entity: str) -> pl.Expr:
    found = pl.col("text").str.extract_all(pattern)
    return found.list.eval(pl.element().str.replace(pattern, entity)).list.join(",")


def _point(first: str, second: str) -> pl.Expr:
    point = pl.concat_str(pl.lit('{"type":"Point","coordinates":['), first, pl.lit(","), second)
    return pl.when("tagged").then(point + "]}").otherwise(pl.lit("null"))
