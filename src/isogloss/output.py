"""Writing results: whole or not at all, and with users' text kept as text."""

import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import IO

import polars as pl

from isogloss.addresses import refuse_address
from isogloss.errors import IsoglossError
from isogloss.replacing import replace_files, undo_replacing
from isogloss.scratch import clear_abandoned, naming_full_disk, scratch_folder

StrPath = str | PathLike[str]
Target = Path | IO[bytes]
TableWriter = Callable[[pl.DataFrame | pl.LazyFrame], None]

# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
# Apostrophes already there count too, so that a reader can always take exactly one off.
FORMULA_START = r"'*[=+\-@\t\r]"
_PARTIAL = ".partial-"
# The files that this process is about to replace.
_promised: set[Path] = set()


def local_path(path: StrPath) -> Path:
    if path == "":
        raise IsoglossError("A path is empty. Name a file or a folder; . is the current one.")
    refuse_address(str(path))
    return expanded(path)


def expanded(path: StrPath) -> Path:
    # pathlib's own raises an error for a name such as ~draft.csv, which is no user's home.
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def staged_folder(folder: StrPath, replaces: Collection[str] = ()) -> Iterator[Path]:
    """Give a scratch folder whose files move into `folder` only if the block ends well.

    Enter it before long work: a folder that cannot be written is refused at once. No other output
    may take one of the names in `replaces`, and earlier files of those names go even if the block
    writes no successor.
    """
    folder = local_path(folder)
    with (
        _promising([folder / name for name in replaces]),
        _staging(folder) as scratch,
    ):
        yield scratch
        restore_interrupted(folder)
        replace_files(scratch, folder, replaces)


@contextmanager
def staged_file(path: StrPath) -> Iterator[Path]:
    path = local_path(path)
    with _promising([path]), staged_folder(path.parent) as scratch:
        yield scratch / path.name


def restore_interrupted(folder: Path) -> None:
    """Clear what dead runs left in `folder`, and put back any files that they had moved aside."""
    clear_abandoned(folder, _PARTIAL, undo_replacing)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    made = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    try:
        with (
            scratch_folder(folder, _PARTIAL, "Choose another with -o.", undo_replacing) as scratch,
            naming_full_disk(folder, "Free some, or choose another folder with -o."),
        ):
            yield scratch
    finally:
        for path in made:
            with suppress(OSError):  # only an empty folder goes
                path.rmdir()


@contextmanager
def _promising(paths: list[Path]) -> Iterator[None]:
    places = {path.resolve(): path for path in paths}
    if taken := places.keys() & _promised:
        raise IsoglossError(
            f"{places[min(taken)]}: is named for two outputs. Give each its own file."
        )
    _promised.update(places)
    try:
        yield
    finally:
        _promised.difference_update(places)


@contextmanager
def table_output(path: StrPath | None) -> Iterator[TableWriter]:
    """Check `path` now, and give the function that writes a table there. None writes nothing."""
    if path is None:
        yield lambda _: None
    elif path == "-":
        yield lambda table: _write_json_lines(table.lazy(), sys.stdout.buffer)
    elif local_path(path).suffix.lower() not in _WRITERS:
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
