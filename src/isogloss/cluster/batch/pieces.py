"""Get the input's bytes to the executors, as local files that the ordinary readers can open."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from pathlib import Path, PurePosixPath
from shutil import copyfileobj
from typing import Any

import polars as pl
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

from isogloss.cluster.store import Store, StoredFile, file_key, literal
from isogloss.errors import IsoglossError
from isogloss.read.limits import MIB

SPLIT_BYTES = 8 * MIB  # larger JSON Lines files are shared among tasks
WHOLE_BYTES = 64 * MIB  # larger files of any kind do not pass through the JVM in one piece
FRAME = "the frame"


@dataclass
class Piece:
    """A file, or a run of lines of one."""

    number: int  # of the file among the inputs
    start: int
    name: str
    named: bool
    path: Path  # on the executor
    lines: int = 0


Spooler = Callable[[Iterable[Any], Path], list[Piece]]


def file_pieces(
    session: SparkSession, store: Store, numbered: Mapping[int, StoredFile]
) -> tuple[DataFrame, Spooler]:
    """Return the files' bytes, and the function that writes a task's share of them to a folder."""
    files = numbered.values()
    split = {file for file in files if file.size > SPLIT_BYTES and _is_json_lines(store, file)}
    long = [file for file in files if file.size > WHOLE_BYTES and file not in split]
    whole = [file for file in files if file.size <= WHOLE_BYTES and file not in split]
    frames = [_lines(session, [file]).coalesce(1) for file in long]
    frames += [_lines(session, split)] if split else []
    if whole:
        read = session.read.format("binaryFile").load([literal(file.address) for file in whole])
        frames.append(_with_origin(read, sql.col("content")))
    known = {store.key(file.address): (number, file) for number, file in numbered.items()}

    def spool(batches: Iterable[Any], folder: Path) -> list[Piece]:
        pieces: dict[tuple[int, int], Piece] = {}
        for batch in batches:
            runs = pl.DataFrame(batch).partition_by("uri", "start", as_dict=True)
            for (uri, start), rows in runs.items():
                number, file = known[file_key(uri)]
                path = folder / f"{number}-{start}" / PurePosixPath(file.address).name
                new = Piece(number, start, shown(file.address), file.named or start > 0, path)
                piece = pieces.setdefault((number, start), new)
                path.parent.mkdir(exist_ok=True)
                with path.open("ab") as out:
                    out.writelines(rows["bytes"].to_list())
                piece.lines += rows.height
        ordered = [pieces[key] for key in sorted(pieces)]
        return _joined(ordered, {n: file.size for n, file in known.values() if file in long})

    return reduce(DataFrame.union, frames), spool


def frame_pieces(frame: DataFrame) -> tuple[DataFrame, Spooler]:
    """As `file_pieces`, with a piece for each partition. Of columns with one name, as a join
    leaves them, the first is read."""
    if frame.isStreaming:
        raise IsoglossError(f"{FRAME}: is a stream. Give a batch of it, or use isogloss.stream.")
    given = frame.columns
    names = list(dict.fromkeys(given))
    # mapInArrow would take a dot in a column's name for a path into a struct.
    numbered = frame.toDF(*(f"c{at}" for at in range(len(given))))
    # Not the task's own number, which differs if a lost piece is made again for a later stage.
    data = numbered.select(sql.spark_partition_id(), *(f"c{given.index(name)}" for name in names))

    def spool(batches: Iterable[Any], folder: Path) -> list[Piece]:
        piece, writer = Piece(0, 0, FRAME, True, folder / "frame.parquet"), None
        for batch in filter(len, batches):
            piece.start, rows = batch[0][0].as_py(), batch.remove_column(0).rename_columns(names)
            writer = writer or pq.ParquetWriter(piece.path, rows.schema, compression="lz4")
            writer.write_batch(rows)
            piece.lines += rows.num_rows
        if writer:
            writer.close()
        return [piece] if writer else []

    return data.toDF(*(f"c{at}" for at in range(len(names) + 1))), spool


def shown(address: str) -> str:
    return address.removeprefix("file:")


def why_unread(file: StoredFile) -> str | None:
    """Spark passes over some files in silence."""
    name = PurePosixPath(file.address).name
    if name.endswith(".js"):
        raise IsoglossError(
            f"{shown(file.address)}: an X archive's files must be read together. Give its zip file."
        )
    if not file.size:
        return "the file is empty. Export or copy it again."
    if name.startswith(("_", ".")) or name.endswith("._COPYING_") or ":" in name:
        return "Spark reads no name that starts with _ or a dot, or has a colon. Rename it."
    return None


def _lines(session: SparkSession, files: Iterable[StoredFile]) -> DataFrame:
    # Cut at line feeds alone and kept as bytes, any file can be put together again.
    read = session.read.text([literal(file.address) for file in files], lineSep="\n")
    return _with_origin(read, sql.concat(sql.col("value").cast("binary"), sql.lit(b"\n")))


def _with_origin(read: DataFrame, content: Any) -> DataFrame:
    origin = sql.col("_metadata")
    return read.select(
        origin.file_path.alias("uri"),
        origin.file_block_start.alias("start"),
        content.alias("bytes"),
    )


def _is_json_lines(store: Store, file: StoredFile) -> bool:
    lines = [line for line in store.head(file.address, MIB).split(b"\n")[:-1] if line.strip()][:8]
    try:
        return bool(lines) and all(isinstance(json.loads(line.decode()), dict) for line in lines)
    except ValueError:
        return False


def _joined(pieces: list[Piece], sizes: dict[int, int]) -> list[Piece]:
    """Put together the files that cannot be read in pieces. `sizes` has theirs, by number."""
    firsts = {piece.number: piece for piece in pieces if not piece.start}
    for piece in pieces:
        if piece.start and piece.number in sizes:
            with piece.path.open("rb") as more, firsts[piece.number].path.open("ab") as out:
                copyfileobj(more, out)
            piece.path.unlink()
    for number, piece in firsts.items():
        # A line feed was added to the last line, whether or not it had one.
        if piece.path.stat().st_size - 1 == sizes.get(number):
            with piece.path.open("ab") as out:
                out.truncate(sizes[number])
    return [piece for piece in pieces if not (piece.start and piece.number in sizes)]
