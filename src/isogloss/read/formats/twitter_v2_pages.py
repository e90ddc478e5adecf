"""X API v2 responses: tweets under `data`, joined by id to what `includes` holds about them."""

import polars as pl

from isogloss.read.cells import NESTED, PARENT, cell, has, key, with_keys
from isogloss.read.formats.format import Wrapper
from isogloss.read.formats.lists import items

_USER = ("username", "location", "public_metrics.followers_count")
_PLACE = ("full_name", "name", "place_type", "country_code", "geo.bbox")
_TEXTS = ("text", "note_tweet.text")
_REFERENCES = key("referenced_tweets")


def _unwrap_pages(pages: pl.DataFrame, keys: frozenset[str]) -> pl.DataFrame:
    tweets = items(pages[key("data")], keys)
    tweets = with_keys(tweets, map(key, ("author_id", "geo.place_id", "referenced_tweets")))
    tweets = _read_references(tweets).with_columns(pl.lit("").alias(key("v2_page")))
    for name, link, prefix, fields in (
        ("users", "author_id", "author", _USER),
        ("places", "geo.place_id", "geo", _PLACE),
        ("tweets", "reposted.id", "reposted", _TEXTS),
    ):
        included = _fields(pages[key(f"includes.{name}")], ("id", *fields))
        names = {key("id"): key(link)} | {key(f): key(f"{prefix}.{f}") for f in fields}
        on = [PARENT, key(link)]
        tweets = with_keys(tweets, names.values()).update(included.rename(names).unique(on), on=on)
    return tweets


def _unwrap_flat(tweets: pl.DataFrame, keys: frozenset[str]) -> pl.DataFrame:
    return _read_references(tweets).with_columns(pl.int_range(pl.len()).alias(PARENT))


def _read_references(tweets: pl.DataFrame) -> pl.DataFrame:
    """Replace the list of referenced tweets by cells for the ones reposted and replied to."""
    fields = ("id", *_TEXTS)
    references = _fields(tweets[_REFERENCES], ("type", *fields)).rename({PARENT: "tweet_row"})
    tweets = tweets.drop(_REFERENCES).with_columns(tweet_row=pl.int_range(pl.len()))
    for kind, prefix in {"retweeted": "reposted", "replied_to": "replied"}.items():
        names = {key(field): key(f"{prefix}.{field}") for field in fields}
        found = references.filter(cell("type") == kind).select("tweet_row", *names).rename(names)
        tweets = with_keys(tweets, names.values()).update(found.unique("tweet_row"), on="tweet_row")
    return tweets.drop("tweet_row")


def _fields(lists: pl.Series, names: tuple[str, ...]) -> pl.DataFrame:
    keys = frozenset(map(key, names))
    return with_keys(items(lists, keys), keys).select(PARENT, *keys)


_HAS_AUTHOR_ID = cell("data").str.contains('"author_id"', literal=True)

PAGE = Wrapper(
    cell("data").str.contains(rf"^{NESTED}(\[\s*)?\{{")
    & (has("includes", "meta.result_count", "matching_rules", "__twarc") | _HAS_AUTHOR_ID),
    frozenset(map(key, ("includes.users", "includes.places", "includes.tweets", "geo.place_id"))),
    _unwrap_pages,
)
REFERENCES = Wrapper(
    cell("referenced_tweets").str.contains(rf'^{NESTED}?\[\s*\{{\s*"'), frozenset(), _unwrap_flat
)
