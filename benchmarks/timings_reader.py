"""The peer of timings_formats.py: the few lines of json and pandas that read each kind of file.

It checks nothing, and finds no duplicates, mentions or languages.

python benchmarks/timings_reader.py INPUT POSTS.parquet
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

COLUMNS = ["id", "author", "created_at", "text", "profile_location"]


def rows(record: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
    if "data" in record:
        homes = {user["id"]: user["location"] for user in record["includes"]["users"]}
        for tweet in record["data"]:
            author = tweet["author_id"]
            yield tweet["id"], author, tweet["created_at"], tweet["text"], homes[author]
    elif "commit" in record:
        post = record["commit"]["record"]
        yield record["commit"]["rkey"], record["did"], post["createdAt"], post["text"], None
    elif "body" in record:
        yield record["id"], record["author"], record["created_utc"] * 10**9, record["body"], None
    else:
        user, text = record["user"], record["full_text"]
        yield record["id_str"], user["id_str"], record["created_at"], text, user["location"]


def json_lines(files: list[Path]) -> pd.DataFrame:
    found = []
    for path in files:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            found += [row for line in file for row in rows(json.loads(line))]
    return pd.DataFrame(found, columns=COLUMNS)


def read(path: Path) -> pd.DataFrame:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    if files[0].suffix == ".csv":
        frame = pd.concat(pd.read_csv(file, dtype={"id": str}) for file in files)
    elif path.suffix == ".xlsx":
        frame = pd.read_excel(path, dtype={"id": str, "profile_location": str})
    else:
        frame = pd.read_parquet(path) if path.suffix == ".parquet" else json_lines(files)
    written = "%a %b %d %H:%M:%S %z %Y" if path.name.startswith("v1") else None
    return frame.assign(created_at=pd.to_datetime(frame["created_at"], format=written, utc=True))


if __name__ == "__main__":
    read(Path(sys.argv[1])).to_parquet(sys.argv[2])
