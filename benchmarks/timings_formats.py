"""`isogloss convert` on each kind of file, beside a script that reads it with json and pandas."""

import gzip
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import polars as pl
import timings_reader
from common import print_row
from timings_measure import python, titled_header
from timings_posts import ordinary

Post = dict[str, Any]


def _v1(post: Post) -> Post:
    user = {"id_str": post["author"], "screen_name": post["author"]}
    return {
        "created_at": post["created_at"].strftime("%a %b %d %H:%M:%S +0000 %Y"),
        "id_str": post["id"],
        "full_text": post["text"],
        "lang": "en",
        "user": user | {"location": post["profile_location"], "followers_count": 100},
    }


def _v2_page(posts: pl.DataFrame) -> Post:
    created = pl.col("created_at").dt.to_string("%FT%T%.3fZ")
    tweets = posts.select("id", "text", created, author_id="author", lang=pl.lit("en"))
    users = posts.select(id="author", username="author", location="profile_location").unique("id")
    return {"data": tweets.to_dicts(), "includes": {"users": users.to_dicts()}}


def _bluesky(post: Post) -> Post:
    record = {"createdAt": post["created_at"].isoformat(), "langs": ["en"], "text": post["text"]}
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": post["id"]}
    return {
        "did": f"did:plc:{post['author']}",
        "time_us": int(post["created_at"].timestamp() * 1e6),
        "kind": "commit",
        "commit": commit | {"record": record},
    }


def _reddit(post: Post) -> Post:
    created = int(post["created_at"].timestamp())
    return {
        "id": post["id"],
        "author": post["author"],
        "created_utc": created,
        "body": post["text"],
    }


def _lines(records: Iterable[Post]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def _each(record: Callable[[Post], Post]) -> Callable[[pl.DataFrame], bytes]:
    return lambda posts: _lines(map(record, posts.iter_rows(named=True)))


def _small_files(posts: pl.DataFrame, folder: Path) -> None:
    folder.mkdir()
    for number, part in enumerate(posts.iter_slices(20)):
        name, text = ("jsonl", _each(_v1)(part)) if "v1" in folder.name else ("csv", None)
        (folder / f"{number}.{name}").write_bytes(text or part.write_csv().encode())


def _workbook(posts: pl.DataFrame, path: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(
        path, {"strings_to_urls": False, "strings_to_formulas": False}
    ) as book:
        posts.with_columns(pl.col("created_at").dt.replace_time_zone(None)).write_excel(book)


FORMATS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    "posts.csv": pl.DataFrame.write_csv,
    "posts.parquet": pl.DataFrame.write_parquet,
    "posts.xlsx": _workbook,
    "v1.jsonl.gz": lambda posts, path: path.write_bytes(gzip.compress(_each(_v1)(posts), 1)),
    "v2.jsonl": lambda posts, path: path.write_bytes(_lines(map(_v2_page, posts.iter_slices(100)))),
    "bluesky.jsonl": lambda posts, path: path.write_bytes(_each(_bluesky)(posts)),
    "reddit.jsonl": lambda posts, path: path.write_bytes(_each(_reddit)(posts)),
    "v1-files": _small_files,
    "csv-files": _small_files,
}


def print_table(data: Path, folder: Path, posts: int, cases: list[str]) -> None:
    columns = "Input", "`convert`", "Peak GB", "Script", "Peak GB", "Times as fast"
    titled_header(f"Reading {posts:,} posts to Parquet", *columns)
    table, output = ordinary(data, posts), folder / "converted.parquet"
    for name in cases:
        FORMATS[name](table, folder / name)
        ours = python("-m", "isogloss", "convert", folder / name, "-o", output)
        kept = pl.read_parquet(output).height
        peer = python(timings_reader.__file__, folder / name, output)
        assert kept == pl.read_parquet(output).height == posts, f"{name}: posts were lost"
        print_row(name, *ours[:2], *peer[:2], peer.seconds / ours.seconds)
