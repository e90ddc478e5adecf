"""The readers' first pass on each task's pieces of the input, and its findings put together."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
from pyspark.sql import DataFrame

from isogloss.cluster.batch.parts import Parts
from isogloss.cluster.batch.pieces import FRAME, Piece, Spooler
from isogloss.errors import IsoglossError
from isogloss.posts import BATCH_POSTS
from isogloss.read import Source
from isogloss.read.cells import FILE
from isogloss.read.dispatch import ROW
from isogloss.read.findings import Findings, renumbered
from isogloss.read.first_pass import FirstPass
from isogloss.read.options import Settings
from isogloss.read.records import InputFile
from isogloss.scratch import temporary_folder

Task = tuple[int, int]  # its first piece's `number` and `start`


@dataclass(frozen=True)
class Report:
    task: Task
    found: Findings
    pieces: list[Piece]  # that each of `found.files` came from
    counts: dict[str, int]


@dataclass(frozen=True)
class Chunk:
    """Posts numbered within their task, or the keys of deleted ones."""

    task: Task
    posts: pl.DataFrame | None = None
    deleted: pl.Series | None = None


@dataclass(frozen=True)
class Numbering:
    """How each task's files, lines and rows are numbered in the whole input."""

    moves: dict[Task, dict[int, tuple[int, int]]]
    shifts: dict[Task, dict[int, int]]  # added to ROW, by the task's own file number

    def posts(self, chunk: Chunk) -> list[pl.DataFrame]:
        if chunk.posts is None:
            return []
        shift = pl.col(FILE).replace_strict(self.shifts[chunk.task], return_dtype=pl.Int64)
        return [renumbered(chunk.posts.with_columns(pl.col(ROW) + shift), self.moves[chunk.task])]


def first_pass(data: DataFrame, spool: Spooler, settings: Settings) -> Parts[Report | Chunk]:
    def read(batches: Iterable[Any]) -> Iterator[Any]:
        with temporary_folder() as folder:
            pieces = spool(batches, folder)
            # A file that is found in a folder may be anything, and is skipped if it is not posts.
            paths = [piece.path if piece.named else piece.path.parent for piece in pieces]
            for item in read_pieces(paths, pieces, settings, folder) if pieces else ():
                yield pa.record_batch({"item": [pickle.dumps(item)]})

    return Parts(data.mapInArrow(read, "item binary").rdd.map(lambda row: row.item)).kept()


def read_pieces(
    source: Source, pieces: Sequence[Piece], settings: Settings, folder: Path
) -> Iterator[Report | Chunk]:
    def named(text: str) -> str:
        for piece in pieces:
            text = text.replace(str(piece.path), piece.name)
        return text

    first, task = FirstPass(source, settings, folder), (pieces[0].number, pieces[0].start)
    try:
        first.run()
    except IsoglossError as error:
        raise IsoglossError(named(str(error))) from None
    origins = [next(p for p in pieces if f.path.startswith(str(p.path))) for f in first.found.files]
    for file, piece in zip(first.found.files, origins, strict=True):
        file.path = piece.name + file.path.removeprefix(str(piece.path))
        file.layout = "frame" if piece.name == FRAME else file.layout
    counts = {"deleted": len(first.deleted), "followers": 0, "gaps": 0, "bytes": 0}
    for posts in first.posts.drain():
        counts["followers"] += posts["followers"].count()
        counts["bytes"] += int(posts.estimated_size())
        counts["gaps"] += posts["id"].null_count()
        yield from (Chunk(task, posts=some) for some in posts.iter_slices(BATCH_POSTS))
    yield Chunk(task, deleted=first.deleted)
    yield Report(task, first.found, origins, counts)


def put_together(reports: list[Report], unread: dict[int, InputFile]) -> tuple[Findings, Numbering]:
    """`unread` holds the files that no task was given, by their number among the inputs."""
    found, numbering = Findings([]), Numbering(defaultdict(dict), defaultdict(dict))
    by_input: dict[int, list[tuple[int, int, Report]]] = {number: [] for number in unread}
    for report in reports:
        for own, piece in enumerate(report.pieces):
            by_input.setdefault(piece.number, []).append((piece.start, own, report))
    rows, firsts = 0, {report.task: _first_rows(report.found) for report in reports}
    for number in sorted(by_input):
        found.files += [unread[number]] if number in unread else []
        lines, last_start = 0, None
        for start, own, report in sorted(by_input[number], key=lambda entry: entry[:2]):
            file, first_rows = report.found.files[own], firsts[report.task]
            # Files unpacked from one archive share their start; pieces of one file do not.
            if last_start in (None, start):
                found.files.append(replace(file))
                lines = 0
            numbering.moves[report.task][own] = len(found.files) - 1, lines
            numbering.shifts[report.task][own] = rows - first_rows[own]
            rows += first_rows[own + 1] - first_rows[own]
            lines, last_start = lines + report.pieces[own].lines, start
    for report in reports:
        found.absorb(report.found, numbering.moves[report.task])
    return found, numbering


def _first_rows(found: Findings) -> list[int]:
    rows = [0]
    for number in range(len(found.files)):
        rows.append(rows[-1] + (found.formats[number].total() if number in found.formats else 0))
    return rows
