"""Which columns a labelled file has, known before its posts are read."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from isogloss.compare.text.labels import LabelReader
from isogloss.errors import IsoglossError
from isogloss.read import Source
from isogloss.read.cells import FAULT, FILE, FROM_JSON, LINE, key
from isogloss.read.files.paths import STANDARD_INPUT, opened
from isogloss.read.layouts.header import Wanted
from isogloss.read.missing_column import no_such_column
from isogloss.read.records import Records
from isogloss.read.self_reading import SelfReading
from isogloss.scratch import temporary_folder

LABEL = "label"
# These help to find the header under title rows.
_USUAL_KEYS = frozenset((LABEL, "sentiment", "dialect", "text", "tweet", "id", "author", "answer"))


@contextmanager
def readable_twice(source: Source) -> Iterator[Source]:
    """Give the source, with a copy on disk in place of standard input or any other pipe."""
    sources: list[Any] = list(source) if isinstance(source, list | tuple) else [source]
    if not all(isinstance(path, str | PathLike) for path in sources):
        yield source
        return
    with temporary_folder() as folder:
        for at, path in enumerate(map(Path, sources)):
            if path == STANDARD_INPUT or path.is_fifo():
                piped = path == STANDARD_INPUT
                sources[at] = Path(folder, "standard input" if piped else f"pipe {at + 1}")
                with opened(path) as pipe, sources[at].open("ab") as copy:
                    shutil.copyfileobj(pipe, copy)
        yield sources


def first_rows(source: Source, encoding: str | None) -> pl.DataFrame:
    """Return the first batch of records as text, under lower-case headers."""
    if isinstance(source, SelfReading) and (source := source.beginning()) is None:
        return pl.DataFrame()
    records = Records(source, Wanted(_USUAL_KEYS, check=lambda _: None, everything=True), encoding)
    with closing(iter(records)) as batches:  # type: ignore[type-var]
        return next(batches, pl.DataFrame()).drop(FILE, LINE, FAULT, FROM_JSON, strict=False)


def usual_label_column(rows: pl.DataFrame, reader: LabelReader) -> str:
    """Return `label` or the task's name. Of the two, one that holds something else is passed by."""
    names = (LABEL, reader.task.name)
    found = [column for column in rows.columns if key(column) in names]
    if not found and rows.width:
        missing = no_such_column(" or ".join(names), rows.columns).rpartition(". ")[0]
        raise IsoglossError(f"The input has {missing}. Name its labels with --label-column NAME.")
    if len(found) > 1:
        fitting = [column for column in found if _could_be_labels(rows[column], reader)]
        if len(fitting) != 1:
            raise IsoglossError(
                f"The input has the columns {' and '.join(found)}, and either could hold the true "
                "labels. Choose one with --label-column."
            )
        found = fitting
    return found[0] if found else LABEL


def _could_be_labels(cells: pl.Series, reader: LabelReader) -> bool:
    try:
        return bool(reader.read(cells).count())
    except IsoglossError:
        # A person's 0 and 1 beside a model's answers must not lose to them.
        return bool(cells.cast(pl.Float64, strict=False).count())
