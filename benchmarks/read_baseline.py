"""The usual way to read tweets: `json.loads` on each line, into a pandas frame.

python benchmarks/read_baseline.py TWEETS.jsonl POSTS.parquet
"""

import json
import sys
from pathlib import Path
from typing import Any

import pandas as pd


def same_fields(tweet: dict[str, Any]) -> dict[str, Any]:
    user, place = tweet["user"], tweet.get("place") or {}
    whole = tweet.get("retweeted_status") or tweet
    whole = whole.get("extended_tweet") or whole
    lon, lat = (tweet.get("coordinates") or {}).get("coordinates", (None, None))
    box = (place.get("bounding_box") or {}).get("coordinates")
    return {
        "id": tweet["id_str"],
        "author": user["id_str"],
        "handle": user["screen_name"],
        "created_at": tweet["created_at"],
        "text": whole.get("full_text") or whole["text"],
        "lang": tweet["lang"],
        "lat": lat,
        "lon": lon,
        "place": place.get("full_name"),
        "place_level": place.get("place_type"),
        "place_country": place.get("country_code"),
        "place_lat": box and (box[0][0][1] + box[0][2][1]) / 2,
        "place_lon": box and (box[0][0][0] + box[0][2][0]) / 2,
        "profile_location": user["location"],
        "time_zone": user["time_zone"],
        "followers": user["followers_count"],
        "mentions": [m["screen_name"].lower() for m in whole["entities"]["user_mentions"]],
        "reply_to": tweet["in_reply_to_status_id_str"],
        "is_repost": "retweeted_status" in tweet,
    }


def with_pandas(path: Path) -> pd.DataFrame:
    with path.open(encoding="utf-8") as file:
        frame = pd.DataFrame([same_fields(json.loads(line)) for line in file])
    frame["created_at"] = pd.to_datetime(frame["created_at"], format="%a %b %d %H:%M:%S %z %Y")
    return frame


if __name__ == "__main__":
    with_pandas(Path(sys.argv[1])).to_parquet(sys.argv[2])
