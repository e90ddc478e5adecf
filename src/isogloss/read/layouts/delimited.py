"""CSV, TSV and their kin."""

import re
from collections.abc import Iterator
from itertools import chain

import polars as pl

from isogloss.read.cells import CUT_OFF, faulty_record
from isogloss.read.files.stream import BLOCK_BYTES, Stream
from isogloss.read.layouts.delimited_cells import CellReader
from isogloss.read.layouts.dialect import Dialect
from isogloss.read.layouts.header import HEADER_SEARCH_ROWS, Row, Wanted
from isogloss.read.limits import check_record_size

# A table of one column has no separator, whatever its cells hold.
_NO_SEPARATOR = "\x1f"
_SEPARATORS = (",", "\t", ";", "|", _NO_SEPARATOR)
_OLD_MAC_LINE = re.compile(rb"[^\r\n]*+\r+[^\r\n]")
_SAMPLE_CHARACTERS = 1 << 19
# GeoText's files have no header: a user and a point, and in most of them the user's posts.
_USER_FILE = re.compile(
    r"\s*[^\t\n]+(?:(?:\t-?\d+(?:[.,]\d+)?){2}(\t[^\t\n]*)?\n|(?:\t[^\t\n]*){2}\t.*?( \|{3} ))"
)
_USER_FILE_HEADERS = ("author", "lat", "lon", "joined posts")


def delimited_records(
    blocks: Iterator[bytes], stream: Stream, wanted: Wanted
) -> Iterator[pl.DataFrame]:
    texts = _whole_lines(blocks, stream)
    start = next(texts, "\n")
    dialect, headers, skipped = _find_table(start, wanted)
    reader = CellReader(dialect, headers, wanted.choose(headers), blank_rows=wanted.blank_rows)
    line = start.count("\n", 0, skipped) + 1
    for rows in _rows(chain([start[skipped:]], texts), dialect):
        yield reader.read(rows, line)
        line += int(rows.str.count_matches("\n", literal=True).sum())
    if stream.broke:
        yield faulty_record(line, CUT_OFF)


def _whole_lines(blocks: Iterator[bytes], stream: Stream) -> Iterator[str]:
    """Yield text that ends at a line's end, with every line break as \\n."""
    rest, line, ending = b"", 1, None
    for block in blocks:
        text = rest + block
        ending = ending or (b"\r" if _OLD_MAC_LINE.match(text) else b"\n")
        whole, found, rest = text.rpartition(ending)
        line += text.count(ending)
        check_record_size(len(rest), line)
        if found:
            yield _plain_lines(whole + found, ending)
    if rest and not stream.broke:
        yield _plain_lines(rest + b"\n", b"\n")


def _plain_lines(text: bytes, ending: bytes) -> str:
    if b"\r" in text:
        # Python's csv module on Windows doubles the carriage return.
        for spelling in (b"\r\r\n", b"\r\n", ending):
            text = text.replace(spelling, b"\n")
    return text.replace(b"\0", b"").decode(errors="replace")


def _rows(texts: Iterator[str], dialect: Dialect) -> Iterator[pl.Series]:
    rest = ""
    for text in texts:
        # A quote that stays open for a whole block is a stray one.
        rows, rest = dialect.split_rows(rest + text, last=len(rest) > BLOCK_BYTES)
        yield rows
    if rest:
        yield dialect.split_rows(rest, last=True)[0]


def _find_table(start: str, wanted: Wanted) -> tuple[Dialect, Row, int]:
    """Return the dialect, the headers, and how many characters come before the first data row."""
    if user_file := _USER_FILE.match(start):
        return Dialect("\t"), _USER_FILE_HEADERS[: 4 if any(user_file.groups()) else 3], 0
    sample = start[: start.find("\n", _SAMPLE_CHARACTERS) + 1 or None]
    sample = "\n".join(sample.split("\n", 10 * HEADER_SEARCH_ROWS)[:-1]) + "\n"
    readings = []
    for separator in _SEPARATORS:
        if separator == _NO_SEPARATOR or separator in sample:
            dialect = Dialect(separator)
            rows = dialect.split_rows(sample, last=True)[0].head(HEADER_SEARCH_ROWS)
            split = dialect.split_cells(pl.lit(rows)).list.eval(dialect.unquote(pl.element()))
            cells = pl.select(split).to_series().to_list()
            header = wanted.find_header(cells)
            skipped = int(rows.head(header.row + 1).str.len_chars().sum())
            rank = (header.known, header.fits, header.width, separator == _NO_SEPARATOR)
            readings.append((rank, (dialect, cells[header.row], skipped)))
    return max(readings, key=lambda reading: reading[0])[1]
