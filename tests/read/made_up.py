"""Made-up records, and a reader that checks the ledger every time."""

import json
import warnings
from dataclasses import dataclass

import polars as pl

from isogloss.posts import POST_SCHEMA
from isogloss.read import read_posts

FIRST_ID = 1300000000000000001


def tweet(number=0, text=None, **fields):
    return {
        "created_at": "Sun Jan 03 23:30:00 +0000 2021",
        "id": FIRST_ID + number,
        "id_str": str(FIRST_ID + number),
        "text": text or f"post number {number}",
        "lang": "en",
        "user": {"id_str": "7", "screen_name": "Ann", "location": "Leeds", "followers_count": 12},
        **fields,
    }


def lines(*records):
    return "".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in records)


@dataclass
class Result:
    table: pl.DataFrame
    ledger: dict
    warnings: list[str]
    formats: list[str]
    has_authors: bool

    def __getitem__(self, column):
        return self.table[column].to_list()

    def only(self, *columns):
        assert self.table.height == 1
        return self.table.select(columns).row(0)

    def counts(self, kind="reasons"):
        return {entry["reason"]: entry["count"] for entry in self.ledger[kind]}

    def rejected_lines(self):
        entries = [entry for entry in self.ledger["reasons"] if entry["outcome"] == "rejected"]
        return sorted(line for entry in entries for line in entry["lines"])


def read_source(source, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        with read_posts(source, **options) as collection:
            table, ledger = collection.posts.table.collect(), collection.ledger.as_dict()
    outcomes = ("kept", "duplicates", "notices", "filtered", "rejected")
    assert ledger["read"] == sum(ledger[outcome] for outcome in outcomes)
    assert ledger["read"] == sum(file["records"] for file in collection.inputs)
    assert ledger["kept"] == table.height == collection.posts.count
    assert table.select(POST_SCHEMA.names()).schema == POST_SCHEMA
    never_null = table.select("id", "author", "handle", "text", "mentions", "is_repost")
    assert not any(never_null.null_count().row(0))
    formats = [file["format"] for file in collection.inputs]
    return Result(table, ledger, [str(w.message) for w in caught], formats, collection.has_authors)
