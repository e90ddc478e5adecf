"""JSON Lines, JSON arrays, indented JSON, and the scripts that an X archive wraps JSON in."""

import re
from collections.abc import Iterator

import polars as pl

from isogloss.parallel import map_batches
from isogloss.read.cells import CUT_OFF, FAULT, FROM_JSON, LINE, faulty_record, key
from isogloss.read.files.unpack import Document
from isogloss.read.layouts.archive_script import open_script
from isogloss.read.layouts.frames import frame_records
from isogloss.read.layouts.header import Wanted
from isogloss.read.layouts.json_cells import JsonFields, json_fields
from isogloss.read.layouts.json_columns import column_table
from isogloss.read.layouts.json_scan import Scan
from isogloss.read.limits import check_record_size


def field_names(start: bytes) -> list[str]:
    """The names used near the start, at any depth."""
    names = re.findall(rb'[{,]\s*"([^"\\]{1,60})"\s*:', start[:100_000])
    return [name.decode(errors="replace") for name in dict.fromkeys(names)][:1000]


def json_records(
    start: bytes, blocks: Iterator[bytes], document: Document, wanted: Wanted
) -> Iterator[pl.DataFrame]:
    table = column_table(start, blocks)
    if table is not None:
        yield from frame_records(table, wanted)
        return
    start, owner = open_script(start, document)
    headers = {key(name): name.strip().lower() for name in field_names(start) if wanted.everything}
    fields = json_fields(frozenset(headers) or wanted.keys, wanted.objects)

    def tabulate(scanned: tuple[int, Scan]) -> tuple[pl.DataFrame, int]:
        first_line, scan = scanned
        cells = fields.cells(scan).rename(headers, strict=False)
        cells = cells.with_columns(pl.col(LINE) + first_line, pl.lit("").alias(FROM_JSON), **owner)
        return cells, first_line + scan.lines_used

    line, ended_badly = 1, False
    for cells, line in map_batches(tabulate, _scans(fields, start, blocks)):  # noqa: B007
        if cells.height:
            ended_badly = FAULT in cells.columns and cells[FAULT][-1] is not None
            yield cells
    if document.stream.broke and not ended_badly:
        yield faulty_record(line, CUT_OFF)


def _scans(fields: JsonFields, text: bytes, blocks: Iterator[bytes]) -> Iterator[tuple[int, Scan]]:
    """Yield each block's first line and scan. Only this step must run in order."""
    line = 1
    while text:
        block = next(blocks, b"")
        scan = fields.scan(text, last=not block)
        yield line, scan
        line += scan.lines_used
        rest = text[scan.bytes_used :] if block else b""
        check_record_size(len(rest), line)
        text = rest + block
