"""Reading v1.1 JSON Lines, beside `json.loads` on each line into a pandas frame.

python benchmarks/read_speed.py [DATA_FOLDER] [--copies 4] [--runs 3]
"""

import argparse
import json
import os
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

import isogloss
from isogloss.read.files.stream import zstd


def write_copies(data: Path, path: Path, copies: int, *, broken_line: bool = False) -> None:
    """Write the stream sample several times over, each time with other ids."""
    with zstd.open(data / "stream2017" / "tweets.jsonl.zst") as file:
        sample = file.read()
    with path.open("wb") as out:
        for copy in range(copies):
            out.write(sample.replace(b'"id_str":"', b'"id_str":"%d' % copy))
            if broken_line and copy == 0:
                out.write(sample[:500] + b"\n")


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


def best_times(readers: dict[str, Callable[[], Any]], runs: int) -> dict[str, float]:
    """Take turns, so that a busy spell slows every reader alike."""
    times: dict[str, list[float]] = {name: [] for name in readers}
    for _ in range(runs):
        rows = set()
        for name, read in readers.items():
            start = time.perf_counter()
            rows.add(len(read()))
            times[name].append(time.perf_counter() - start)
        assert len(rows) == 1, f"the readers kept different numbers of posts: {rows}"
    return {name: min(taken) for name, taken in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=os.environ.get("ISOGLOSS_DATA"))
    parser.add_argument("--copies", type=int, default=4, help="185 MB and 52,752 posts each")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if not arguments.data:
        parser.error("give the data folder, or set ISOGLOSS_DATA")
    warnings.simplefilter("ignore", isogloss.IsoglossWarning)
    with tempfile.TemporaryDirectory() as folder:
        clean, broken = Path(folder, "clean.jsonl"), Path(folder, "broken.jsonl")
        write_copies(arguments.data, clean, arguments.copies)
        write_copies(arguments.data, broken, arguments.copies, broken_line=True)
        readers = {
            "json.loads and pandas": lambda: with_pandas(clean),
            "isogloss.convert": lambda: isogloss.convert(clean),
            "with one broken line": lambda: isogloss.convert(broken),
        }
        times = best_times(readers, arguments.runs)
    for name, seconds in times.items():
        print(f"{name:24}{seconds:6.2f} s{times['json.loads and pandas'] / seconds:6.1f}x")


if __name__ == "__main__":
    main()
