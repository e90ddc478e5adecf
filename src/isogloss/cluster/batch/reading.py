"""`read_on_spark`: from any source to the post table on the executors, and its ledger."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from isogloss.cluster.batch import second_pass
from isogloss.cluster.batch.first_pass import Chunk, Report, first_pass, put_together, read_pieces
from isogloss.cluster.batch.parts import Parts, by_key
from isogloss.cluster.batch.pieces import FRAME, Piece, file_pieces, frame_pieces, shown, why_unread
from isogloss.cluster.batch.second_pass import Frames, Ranges
from isogloss.cluster.store import Store, StoredFile
from isogloss.errors import IsoglossError
from isogloss.posts import Posts
from isogloss.progress import stage
from isogloss.read import Account, messages
from isogloss.read.dispatch import ROW
from isogloss.read.file_habits import settle_habits
from isogloss.read.options import Settings, check_options
from isogloss.read.records import InputFile
from isogloss.read.second_pass import Sifting, check_followers
from isogloss.scratch import temporary_folder
from isogloss.stats.totals import added

_ASKED = ("needs", "extra", "every_row", "language", "dates")


@dataclass(frozen=True)
class SpreadCollection(Account):
    frames: Frames  # the post table in order, with ROW: each post's place among the records
    ranges: Ranges

    def by_author(self) -> Parts[Posts]:
        """Return parts that each hold all the posts of some authors, in order."""
        size = -(-self.ledger.kept // self.ranges.rows)
        return by_key(self.frames, "author", size).map(Posts.of)

    def in_order(self, rows: Frames) -> Frames:
        """Sort any tables with ROW, and drop it."""
        return self.ranges.meet(rows=rows).map(lambda tables: tables["rows"].drop(ROW))


def read_on_spark(
    session: SparkSession, source: Any, *, allow_empty: bool = False, **options: Any
) -> SpreadCollection:
    """As `read_posts`. The source may also be addresses, or a Spark DataFrame."""
    asked = {name: options.pop(name) for name in _ASKED if name in options}
    settings = check_options(options, **asked)
    with stage("Reading"):
        items, unread = _first_pass(session, source, settings)
        reports = items.flat_map(lambda item: [item] if isinstance(item, Report) else []).collect()
    found, numbering = put_together(reports, unread)
    messages.check_files(found, settings)
    habits = settle_habits(found.signs, found.files, settings)
    counts = reduce(added, (report.counts for report in reports))
    check_followers(settings, lambda: counts["followers"])

    records, chunks = found.ledger.read, items.flat_map(_if_chunk)
    ranges, posts = (
        Ranges.of(records, counts["bytes"], items.cores),
        chunks.flat_map(numbering.posts),
    )
    deleted = chunks.flat_map(lambda chunk: [] if chunk.deleted is None else [chunk.deleted])
    tables = {"posts": posts}
    if counts["gaps"]:
        tables["taken"] = second_pass.taken_numbers(posts, records)
    if not settings.every_row:
        tables["fates"] = second_pass.fates(
            posts, deleted if counts["deleted"] else None, ranges.size
        )
    with stage("Checking posts"):
        sifting = Sifting(settings, habits, found.has_authors)
        frames, ledgers = second_pass.second_pass(ranges.meet(**tables), sifting, ranges)
    for ledger in ledgers:
        found.ledger.absorb(ledger)
    messages.report_losses(found, habits, allow_empty=allow_empty)
    return SpreadCollection(
        found.ledger, found.has_authors, found.inputs(), settings.timezone, frames, ranges
    )


def stored_files(store: Store, source: object) -> list[StoredFile]:
    """The distinct files of a source of any kind."""
    given = source if isinstance(source, list | tuple) else [source]
    paths = [path for path in given if isinstance(path, str | PathLike)]
    if "-" in paths:
        raise IsoglossError("-: executors cannot read standard input. Save it to a file first.")
    found = [file for path in paths for file in store.files(path)]
    return list({store.key(file.address): file for file in found}.values())


def _if_chunk(item: Report | Chunk) -> list[Chunk]:
    return [item] if isinstance(item, Chunk) else []


def _first_pass(
    session: SparkSession, source: Any, settings: Settings
) -> tuple[Parts[Report | Chunk], dict[int, InputFile]]:
    if isinstance(source, DataFrame):
        return first_pass(*frame_pieces(source), settings), {}
    store = Store(session)
    files = stored_files(store, source)
    if not files:
        # A polars or pandas frame is on the driver already.
        with temporary_folder() as folder:
            items = read_pieces(source, [Piece(0, 0, FRAME, True, Path(FRAME))], settings, folder)
            return _sent(session, [pickle.dumps(item) for item in items]), {}
    unread = {}
    for number, file in enumerate(files):
        if cause := why_unread(file):
            if file.named and file.size:
                raise IsoglossError(f"{shown(file.address)}: {cause}")
            unread[number] = InputFile(shown(file.address), file.named, skipped=cause)
    readable = {number: file for number, file in enumerate(files) if number not in unread}
    if not readable:
        return _sent(session, []), unread
    return first_pass(*file_pieces(session, store, readable), settings), unread


def _sent(session: SparkSession, items: Sequence[bytes]) -> Parts[Report | Chunk]:
    return Parts(session.sparkContext.parallelize(items, len(items) or 1))
