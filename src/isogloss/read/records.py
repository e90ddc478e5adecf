"""Every record of a source, in order, as batches of cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import PurePath
from typing import Any, Protocol

import polars as pl

from isogloss.errors import IsoglossError
from isogloss.output import StrPath
from isogloss.posts import BATCH_POSTS
from isogloss.progress import Advance, stage
from isogloss.read.cells import FILE
from isogloss.read.files.paths import InputPath, expand
from isogloss.read.files.unpack import documents
from isogloss.read.layouts import layout_of
from isogloss.read.layouts.frames import frame_records, from_pandas
from isogloss.read.layouts.header import Wanted
from isogloss.read.layouts.joining import SmallText, Waiting, read_joined
from isogloss.read.limits import MIB, EmptyFileError, LimitError, UnreadableError

_BATCH_BYTES = 16 * MIB


class PandasFrame(Protocol):
    def to_numpy(self) -> Any: ...


Source = StrPath | Sequence[StrPath] | pl.DataFrame | pl.LazyFrame | PandasFrame


@dataclass
class InputFile:
    path: str
    named: bool
    layout: str = ""
    headers: Sequence[str] = ()  # some of a JSON file's field names, for messages
    skipped: str | None = None  # why it was not read

    @property
    def name(self) -> str:
        return PurePath(self.path).name.encode(errors="replace").decode()


class Records:
    """Iterate once. Each batch has FILE, a position in `files`, which grows as files are opened."""

    def __init__(self, source: Source, wanted: Wanted, encoding: str | None) -> None:
        self._source, self._wanted, self._encoding = source, wanted, encoding
        self.files: list[InputFile] = []
        self._waiting = Waiting()

    def __iter__(self) -> Iterator[pl.DataFrame]:
        source = [self._source] if isinstance(self._source, str | PathLike) else self._source
        if (
            isinstance(source, Sequence)
            and source
            and all(isinstance(s, str | PathLike) for s in source)
        ):
            return _rebatch(self._from_paths(expand(source)))
        return _rebatch(self._from_frame(_lazy_frame(source)))

    def _from_frame(self, frame: pl.LazyFrame) -> Iterator[pl.DataFrame]:
        self.files.append(InputFile("the frame", named=True, layout="frame"))
        return self._read_alone(0, frame_records(frame, self._wanted))

    def _from_paths(self, paths: list[InputPath]) -> Iterator[pl.DataFrame]:
        size = sum(found.path.stat().st_size for found in paths if found.path.is_file())
        with stage("Reading", size or None) as advance:
            for found in paths:
                try:
                    yield from self._from_path(found, advance)
                except UnreadableError as error:
                    self.files.append(InputFile(str(found.path), found.named))
                    _skip(self.files[-1], error)
                except OSError as error:
                    raise IsoglossError(
                        f"{found.path}: cannot be read ({error.strerror})."
                    ) from error
            yield from self._read_together(self._waiting.take())

    def _from_path(self, found: InputPath, advance: Advance) -> Iterator[pl.DataFrame]:
        for document in documents(found, advance):
            number, file = len(self.files), InputFile(document.path, document.named)
            self.files.append(file)
            try:
                layout = layout_of(document, self._wanted, self._encoding)
            except UnreadableError as error:
                _skip(file, error)
                continue
            file.layout, file.headers = layout.name, layout.headers
            if not self._waiting.admits(layout.small):
                yield from self._read_together(self._waiting.take())
            if layout.small:
                self._waiting.add(number, layout.small)
            else:
                yield from self._read_alone(number, layout.batches)

    def _read_together(self, texts: list[tuple[int, SmallText]]) -> Iterator[pl.DataFrame]:
        """Where they cannot be joined, halve them until the odd files are read alone."""
        if len(texts) <= 1:
            for number, text in texts:
                yield from self._read_alone(number, text.read(text.whole))
        elif (records := read_joined(texts)) is not None:
            yield records
        else:
            yield from self._read_together(texts[: len(texts) // 2])
            yield from self._read_together(texts[len(texts) // 2 :])

    def _read_alone(self, number: int, batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        try:
            for batch in batches:
                yield batch.with_columns(pl.lit(number, pl.UInt32).alias(FILE))
        except UnreadableError as error:
            _skip(self.files[number], error)


def _skip(file: InputFile, error: UnreadableError) -> None:
    if isinstance(error, LimitError) or (file.named and not isinstance(error, EmptyFileError)):
        raise IsoglossError(f"{file.path}: {error}") from None
    file.skipped = str(error)


def _lazy_frame(source: Any) -> pl.LazyFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy()
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return from_pandas(source)
    raise IsoglossError(
        f"{source!r:.60}: not an input. Give a path, a list of paths, or a polars or pandas frame."
    )


def _rebatch(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Join small batches, across files too, since each batch has a fixed cost."""
    waiting: list[pl.DataFrame] = []
    rows = size = 0
    for batch in batches:
        waiting.append(batch)
        rows, size = rows + batch.height, size + int(batch.estimated_size())
        if rows >= BATCH_POSTS or size >= _BATCH_BYTES:
            yield from pl.concat(waiting, how="diagonal").iter_slices(2 * BATCH_POSTS)
            waiting, rows, size = [], 0, 0
    if rows:
        yield pl.concat(waiting, how="diagonal")
