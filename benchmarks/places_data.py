"""The authors that the places benchmarks score, and that the bundled weights learn from."""

import hashlib
import io
import json
from functools import cache
from pathlib import Path

import polars as pl
import zstandard

LABELS = Path(__file__).parent / "places_labels.csv"
TEST_PROFILES = 1000
DEV_PROFILES = 400


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@cache
def stream_posts(data: Path) -> pl.DataFrame:
    """Return stream2017's posts with their author's profile, place tag and GPS point."""
    with zstandard.open(data / "stream2017" / "tweets.jsonl.zst") as file:
        tweets = [json.loads(line) for line in io.BufferedReader(file)]
    rows = []
    for tweet in tweets:
        if not tweet.get("place"):
            continue
        place = tweet["place"]
        (west, south), _, (east, north), _ = place["bounding_box"]["coordinates"][0]
        lon, lat = (tweet["coordinates"] or {}).get("coordinates", (None, None))
        level = {"admin": "region", "country": "country"}.get(place["place_type"], "city")
        rows.append(
            {
                "author": tweet["user"]["id_str"],
                "text": tweet.get("extended_tweet", {}).get("full_text", tweet["text"]),
                "profile_location": (tweet["user"]["location"] or "").strip() or None,
                "lat": lat,
                "lon": lon,
                "place": place["full_name"],
                "place_type": place["place_type"],
                "place_level": level,
                "place_country": place["country_code"] or None,
                "place_lat": (south + north) / 2 if level == "city" else None,
                "place_lon": (west + east) / 2 if level == "city" else None,
            }
        )
    return pl.DataFrame(rows, infer_schema_length=None)


def stream_authors(data: Path) -> pl.DataFrame:
    """Return the first post of each author with a profile, split by a hash of the author."""
    authors = stream_posts(data).drop_nulls("profile_location")
    authors = authors.unique("author", keep="first", maintain_order=True)
    rank = pl.int_range(pl.len())
    split = (
        pl.when(rank < TEST_PROFILES)
        .then(pl.lit("test"))
        .when(rank < TEST_PROFILES + DEV_PROFILES)
        .then(pl.lit("dev"))
        .otherwise(pl.lit("train"))
    )
    hashed = authors.with_columns(key=pl.Series([digest(author) for author in authors["author"]]))
    return hashed.sort("key").with_columns(split=split)


def covid_posts(data: Path) -> pl.DataFrame:
    return pl.read_parquet(data / "geocov19" / "posts.parquet")


def covid_authors(data: Path) -> pl.DataFrame:
    """Return the first post of each geocov19 author who has a profile."""
    posts = covid_posts(data).sort("author", "created_at", maintain_order=True)
    return posts.unique("author", keep="first", maintain_order=True).drop_nulls("profile_location")
