"""How far an xlsx sheet reaches. It is read as a full grid, so one stray cell can fill memory."""

import re
from typing import IO
from zipfile import ZipFile

from isogloss.read.files.stream import Stream
from isogloss.read.limits import MAX_SPARSE_CELLS, LimitError

_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
# Cells that are only formatted close themselves, and take no room. Most columns have one letter.
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})[0-9]+"[^<>]*(?<!/)><(?!/)')
_ROW = re.compile(rb' r="[A-Z]+([0-9]{1,9})"')
_BYTES_PER_CELL = 2  # a cell with a value takes ten times as many


def check_sheets(workbook: ZipFile) -> None:
    for member in workbook.infolist():
        if _SHEET.fullmatch(member.filename):
            with workbook.open(member) as sheet:
                column, rows = _reach(sheet)
            columns = sum((letter - 64) * 26**n for n, letter in enumerate(column[::-1]))
            if columns * rows > max(MAX_SPARSE_CELLS, member.file_size // _BYTES_PER_CELL):
                raise LimitError(
                    f"a nearly empty sheet reaches column {column.decode()} and row {rows:,}, past "
                    f"the limit of {MAX_SPARSE_CELLS:,} cells. Delete the stray cells (Ctrl+End "
                    "finds them), or save the table alone."
                )


def _reach(sheet: IO[bytes]) -> tuple[bytes, int]:
    """Return the last column that has a value, or Z if that is further, and the last such row."""
    stream, columns, rows, block = Stream(sheet), {b"Z"}, 0, b""
    while more := stream.read():
        block = block[-1000:] + more
        columns.update(_FAR_COLUMN.findall(block))
        last_value = max(0, *map(block.rfind, (b"v></", b"is></")))
        if row := _ROW.match(block, max(0, block.rfind(b' r="', 0, last_value))):
            rows = max(rows, int(row[1]))
    return max(columns, key=lambda letters: (len(letters), letters)), rows
