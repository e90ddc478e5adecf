"""From Kafka messages to posts, deletion notices and dead letters. Nothing here keeps state."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from isogloss.posts import POST_SCHEMA
from isogloss.read import duplicates
from isogloss.read.cells import FILE, FROM_JSON, LINE
from isogloss.read.clean import clean
from isogloss.read.dispatch import Dispatcher
from isogloss.read.file_habits import Habits
from isogloss.read.filters import post_filters
from isogloss.read.finish import finish
from isogloss.read.formats.format import DELETES, OUTCOME, REASON
from isogloss.read.layouts.json_cells import json_fields
from isogloss.read.limits import MIB
from isogloss.read.options import Settings
from isogloss.stats.splits import draws
from isogloss.stats.totals import added

BATCH_MESSAGES = 50_000  # for one core
MAX_MESSAGE_BYTES = MIB
MAX_NAME_BYTES = 1024  # of an id, an author or a handle, which are kept and sent whole
KEPT_BYTES = 64 << 10  # of a dead letter
CHUNK_BYTES = 16 * MIB  # of messages, to read in one call

_ORIGIN = {"partition": pl.Int32(), "offset": pl.Int64()}
ARRIVED = pl.Schema(
    # `who` is a lasting hash of the author, and `key` what the copies of a post share.
    {**POST_SCHEMA, **_ORIGIN, "who": pl.Int64(), "key": pl.Int64(), "has_author": pl.Boolean()}
)
DEAD = pl.Schema({**_ORIGIN, "reason": pl.String(), "bytes": pl.Int64(), "message": pl.Binary()})
DELETED = pl.Schema({"id": pl.String(), **_ORIGIN})
# No JSON value may hold this, so a message that is cut off cannot swallow the next.
_BETWEEN = b";\n"
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"

Records = dict[str, dict[str, int]]  # how many, by outcome and reason


class Messages(NamedTuple):
    partitions: Sequence[int]
    offsets: Sequence[int]
    values: Sequence[bytes | None]


class Arrivals(NamedTuple):
    posts: pl.DataFrame  # ARRIVED
    deleted: pl.DataFrame  # DELETED
    dead: pl.DataFrame  # DEAD
    records: Records  # all but the posts

    @classmethod
    def joined(cls, parts: Iterable["Arrivals"]) -> "Arrivals":
        none = cls(ARRIVED.to_frame(), DELETED.to_frame(), DEAD.to_frame(), {})
        posts, deleted, dead, records = zip(none, *parts, strict=True)
        return cls(pl.concat(posts), pl.concat(deleted), pl.concat(dead), reduce(added, records))

    def news(self) -> dict[str, Any]:
        return {"records": self.records, "notices": self.deleted.height}


class MessageReader:
    """A message is what a line of an export is: one post, a page of them, or a notice."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._dispatcher = settings, Dispatcher(settings)
        self._json = json_fields(self._dispatcher.wanted.keys, self._dispatcher.wanted.objects)
        # A file's habits are told from a whole column, which a stream never has.
        self._habits = Habits(
            day_first=[0] * (settings.date_order == "dmy"),
            month_first=[0] * (settings.date_order == "mdy"),
            unknown_point_order=[0],
        )

    def read(self, messages: Messages) -> Arrivals:
        origins = pl.DataFrame([messages.partitions, messages.offsets], _ORIGIN, orient="col")
        fields = self._fields(messages.values)
        fields = _without_long_names(fields.hstack(origins[fields[LINE]]))
        posts, filtered = self._posts(fields.filter(pl.col(OUTCOME).is_null()))
        others = fields.drop_nulls(OUTCOME)
        silent = np.flatnonzero(np.bincount(fields[LINE], minlength=origins.height) == 0).tolist()
        faults = [
            *others.filter(pl.col(OUTCOME) == "rejected").select(LINE, REASON).rows(),
            *((line, _why_unread(messages.values[line])) for line in silent),
        ]
        dead = _dead_letters(messages, sorted(faults))
        records = {
            outcome: _counted(others.filter(pl.col(OUTCOME) == outcome)[REASON])
            for outcome in ("notices", "filtered")
        }
        records["filtered"] |= filtered
        deleted = others.drop_nulls(DELETES).select(pl.col(DELETES).alias("id"), *_ORIGIN)
        return Arrivals(posts, deleted, dead, records | {"rejected": _counted(dead["reason"])})

    def _fields(self, values: Sequence[bytes | None]) -> pl.DataFrame:
        """Return a row for each record, with its message's position as LINE."""
        lines = [
            value.removeprefix(_BYTE_ORDER_MARK).replace(b"\n", b" ")
            if value and len(value) <= MAX_MESSAGE_BYTES
            else b""
            for value in values
        ]
        # One more line, so that there is always a record to give the columns.
        cells = self._json.cells(self._json.scan(_BETWEEN.join([*lines, b"{}"]), last=True))
        cells = cells.with_columns(pl.lit(0, pl.UInt32).alias(FILE), pl.lit("").alias(FROM_JSON))
        fields = self._dispatcher.fields(self._dispatcher.unwrap(cells))
        return fields.filter(pl.col(LINE) < len(lines))

    def _posts(self, fields: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, int]]:
        if fields.is_empty():
            return ARRIVED.to_frame(), {}
        posts = clean(fields, self._settings)
        if posts["id"].has_nulls():
            nth = pl.int_range(pl.len()).over(LINE)
            made_up = pl.concat_str(
                *_ORIGIN, pl.when(nth > 0).then(nth), separator="-", ignore_nulls=True
            )
            posts = posts.with_columns(pl.col("id").fill_null(made_up))
        posts = posts.with_columns(fate=duplicates.KEPT)
        posts = finish(posts, self._habits, pl.Series(dtype=pl.Int64), any_authors=True)
        filtered: dict[str, int] = {}
        for reason, holds in post_filters(self._settings).items():
            before, posts = posts.height, posts.remove(holds)
            filtered |= {reason: before - posts.height} if posts.height < before else {}
        posts = posts.with_columns(
            who=(draws(posts["author"], 0) * 2**53).astype(np.int64),
            key=(pl.col("post_key") ^ pl.col("content_key").fill_null(0)).reinterpret(signed=True),
        )
        return posts.select(*ARRIVED), filtered


def _without_long_names(fields: pl.DataFrame) -> pl.DataFrame:
    """A row that is too large for the output topic would fail its batch at every restart."""
    names = pl.col("id", "author", "handle", DELETES)
    is_long = pl.any_horizontal(names.str.len_bytes() > MAX_NAME_BYTES)
    reason = f"an id or a name longer than the limit of {MAX_NAME_BYTES:,} bytes"
    return fields.with_columns(
        pl.when(is_long).then(pl.lit(value, pl.String)).otherwise(name).alias(name)
        for name, value in {OUTCOME: "rejected", REASON: reason, DELETES: None}.items()
    )


def _why_unread(value: bytes | None) -> str:
    if value is None:
        return "a tombstone, with no value"
    if len(value) > MAX_MESSAGE_BYTES:
        return f"larger than the limit of {MAX_MESSAGE_BYTES // MIB} MiB"
    return "holds no JSON object" if value.strip() else "empty"


def _dead_letters(messages: Messages, faults: list[tuple[int, str]]) -> pl.DataFrame:
    """One row a message and reason, however many of its records have that fault."""
    rows = []
    for line, reason in dict.fromkeys(faults):
        value = messages.values[line]
        content = (None, None) if value is None else (len(value), value[:KEPT_BYTES])
        rows.append((messages.partitions[line], messages.offsets[line], reason, *content))
    return pl.DataFrame(rows, DEAD, orient="row")


def _counted(reasons: pl.Series) -> dict[str, int]:
    return dict(reasons.value_counts().rows())
