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
from isogloss.read.layouts.joining import SMALL_BYTES, SmallText
from isogloss.read.layouts.json_columns import is_column_table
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
    small: SmallText | None = None  # the same records, to read later with other files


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
    is_small = len(start) < SMALL_BYTES and not stream.broke
    if is_small:
        start += b"".join(blocks)  # nothing is left, and the file may now be closed
    if _is_json(start):
        return _json(start, blocks, document, wanted, is_small)

    def read(text: bytes) -> Iterator[pl.DataFrame]:
        return delimited_records(chain([text], blocks), stream, wanted)

    header = start[: start.find(b"\n") + 1]
    has_rows = is_small and 0 < len(header) < len(start)
    return Layout("csv", read(start), small=SmallText(header, start, read) if has_rows else None)


def _json(
    start: bytes, blocks: Iterator[bytes], document: Document, wanted: Wanted, is_small: bool
) -> Layout:
    # Imported here because it loads the compiler, which tables do not need.
    from isogloss.read.layouts.json_text import field_names, json_records

    def read(text: bytes) -> Iterator[pl.DataFrame]:
        return json_records(text, blocks, document, wanted)

    bare = start.strip() if is_small and not wanted.everything else b""
    is_records = bare[:1] + bare[-1:] in (b"{}", b"[]") and not is_column_table(start)
    small = SmallText(b"", start, read) if is_records else None
    return Layout("json", read(start), field_names(start), small)


def _is_json(start: bytes) -> bool:
    if _JSON_START.match(start):
        return True
    # A file cut from a longer one, or headed by a log line, starts with something else.
    lines = [line for line in start[: 1 << 20].splitlines()[:8] if line.strip()]
    records = sum(bool(_JSON_LINE.match(line)) for line in lines)
    return 2 * records >= len(lines) > 0
