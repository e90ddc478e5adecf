"""Writing results: whole or not at all, and with users' text kept as text."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

import polars as pl

from isogloss.errors import IsoglossError

StrPath = str | PathLike[str]
Target = Path | IO[bytes]
TableWriter = Callable[[pl.DataFrame | pl.LazyFrame], None]

# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
# Apostrophes already there count too, so that a reader can always take exactly one off.
FORMULA_START = r"'*[=+\-@\t\r]"


@contextmanager
def staged_folder(folder: StrPath) -> Iterator[Path]:
    """Give a scratch folder whose files move into `folder` only if the block ends well.

    Enter it before long work: a folder that cannot be written is refused at once.
    """
    folder = Path(folder)
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".partial-", dir=folder)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise IsoglossError(
            f"{folder}: cannot write in this folder ({cause}). Choose another with -o."
        ) from error
    try:
        with scratch:
            yield Path(scratch.name)
            _move_files(Path(scratch.name), folder)
    finally:
        for path in made:
            if not any(path.iterdir()):
                path.rmdir()


def _move_files(scratch: Path, folder: Path) -> None:
    files = sorted(scratch.iterdir())
    for file in files:
        if (folder / file.name).is_dir():
            raise IsoglossError(f"{folder / file.name}: is a folder. Move it, or change -o.")
    for file in files:
        file.replace(folder / file.name)


@contextmanager
def staged_file(path: StrPath) -> Iterator[Path]:
    path = Path(path)
    with staged_folder(path.parent) as scratch:
        yield scratch / path.name


@contextmanager
def table_output(path: StrPath | None) -> Iterator[TableWriter]:
    """Check `path` now, and give the function that writes a table there. None writes nothing."""
    if path is None:
        yield lambda _: None
    elif path == "-":
        yield lambda table: _write_json_lines(table.lazy(), sys.stdout.buffer)
    elif Path(path).suffix.lower() not in _WRITERS:
        raise IsoglossError(f"{path}: no such output format. End it in {', '.join(_WRITERS)}.")
    else:
        with staged_file(path) as staged:
            yield lambda table: write_table(table, staged)


def write_table(table: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    _WRITERS[path.suffix.lower()](table.lazy(), path)


def _iso_times(table: pl.LazyFrame) -> pl.LazyFrame:
    return table.with_columns(pl.col(pl.Datetime(time_zone="UTC")).dt.to_string("%FT%T%.fZ"))


def _write_json_lines(table: pl.LazyFrame, target: Target) -> None:
    _iso_times(table).sink_ndjson(target)


def _write_csv(table: pl.LazyFrame, target: Target) -> None:
    flat = _iso_times(table).with_columns(
        _as_one_cell(name, dtype)
        for name, dtype in table.collect_schema().items()
        if dtype.is_nested()
    )
    flat.with_columns(pl.col(pl.String).str.replace(f"^{FORMULA_START}", "'$0")).sink_csv(target)


def _as_one_cell(name: str, dtype: pl.DataType) -> pl.Expr:
    if dtype == pl.List(pl.String):
        return pl.col(name).list.join(" ")
    # polars encodes only structs as JSON, so wrap the value and cut the wrapper off.
    wrapped = pl.struct(v=name).struct.json_encode()
    return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}").alias(name)


_WRITERS: dict[str, Callable[[pl.LazyFrame, Target], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_json_lines,
    ".parquet": lambda table, target: table.sink_parquet(target),
}
