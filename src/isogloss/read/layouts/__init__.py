"""How a file lays its records out: JSON, delimited text, a workbook or Parquet."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import polars as pl

from isogloss.read.files.decoding import utf8_blocks
from isogloss.read.files.unpack import Document
from isogloss.read.layouts.delimited import delimited_records
from isogloss.read.layouts.frames import parquet_records
from isogloss.read.layouts.header import Wanted
from isogloss.read.layouts.workbook import workbook_records
from isogloss.read.limits import EmptyFileError

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_REMARKS = rb"(?:\s*(?://|#|```).*\n){0,9}"
_JSON_START = re.compile(
    _REMARKS + rb'[\s\[\x1e]*+(?:\{\s*(?:["}]|\Z)|\]\s*\Z)|\s*(?:\[{3}|window\.YTD|Grailbird\.)'
)
_JSON_LINE = re.compile(rb'^\{\s*"[^"]*"\s*:.*\}\s*$', re.MULTILINE)


class Layout(NamedTuple):
    name: str
    batches: Iterator[pl.DataFrame]
    headers: Sequence[str] = ()  # JSON has no header to check, so messages list its first fields


def layout_of(document: Document, wanted: Wanted, encoding: str | None) -> Layout:
    stream = document.stream
    if document.is_workbook or stream.head.startswith(OLD_WORKBOOK):
        return Layout("workbook", workbook_records(stream, wanted))
    if stream.head.startswith(b"PAR1\x15"):
        return Layout("parquet", parquet_records(stream, wanted))
    blocks = utf8_blocks(stream, encoding)
    start = next((block for block in blocks if block.strip()), b"")
    if not start:
        cause = "is damaged or cut off" if stream.broke else "is empty"
        raise EmptyFileError(f"the file {cause}. Export or copy it again.")
    if _is_json(start):
        # Imported here because it loads the compiler, which tables do not need.
        from isogloss.read.layouts.json_text import field_names, json_records

        return Layout("json", json_records(start, blocks, document, wanted), field_names(start))
    return Layout("csv", delimited_records(chain([start], blocks), stream, wanted))


def _is_json(start: bytes) -> bool:
    if _JSON_START.match(start):
        return True
    # A file cut from a longer one, or headed by a log line, starts with something else.
    lines = [line for line in start[: 1 << 20].splitlines()[:8] if line.strip()]
    records = sum(bool(_JSON_LINE.match(line)) for line in lines)
    return 2 * records >= len(lines) > 0
