"""CSV, TSV and their kin."""

import re
from collections.abc import Iterator
from itertools import chain

import polars as pl

from isogloss.output import FORMULA_START
from isogloss.read.cells import CUT_OFF, FAULT, LINE, faulty_record
from isogloss.read.files.stream import BLOCK_BYTES, Stream
from isogloss.read.layouts.dialect import Dialect
from isogloss.read.layouts.header import HEADER_SEARCH_ROWS, Row, Wanted, name_cells
from isogloss.read.limits import check_record_size

# A table of one column has no separator, whatever its cells hold.
_NO_SEPARATOR = "\x1f"
_SEPARATORS = (",", "\t", ";", "|", _NO_SEPARATOR)
_SAMPLE_CHARACTERS = 1 << 19
_USER_FILE = re.compile(r"\s*[^\t\n]+(\t-?\d+([.,]\d+)?){2}(\t[^\t\n]*)?\n")
_USER_FILE_HEADERS = ("author", "lat", "lon", "joined posts")
_ROW, _CELLS = pl.col("row"), pl.col("cells")


def delimited_records(
    blocks: Iterator[bytes], stream: Stream, wanted: Wanted
) -> Iterator[pl.DataFrame]:
    texts = _whole_lines(blocks, stream)
    start = next(texts, "\n")
    dialect, headers, skipped = _find_table(start, wanted)
    positions = wanted.choose(headers)
    line = start.count("\n", 0, skipped) + 1
    for rows in _rows(chain([start[skipped:]], texts), dialect):
        table = _number_rows(rows, line, dialect, len(headers))
        line += int(rows.str.count_matches("\n", literal=True).sum())
        yield _select_cells(table, dialect, headers, positions, wanted.blank_rows)
    if stream.broke:
        yield faulty_record(line, CUT_OFF)


def _whole_lines(blocks: Iterator[bytes], stream: Stream) -> Iterator[str]:
    """Yield text that ends at a line's end, with every line break as \\n."""
    rest, line, ending = b"", 1, None
    for block in blocks:
        text = rest + block
        # Old Macs end lines with a carriage return alone.
        ending = ending or (b"\r" if text.count(b"\r") > 2 * text.count(b"\n") else b"\n")
        whole, found, rest = text.rpartition(ending)
        line += text.count(ending)
        check_record_size(len(rest), line)
        if found:
            yield _plain_lines(whole + found, ending)
    if rest and not stream.broke:
        yield _plain_lines(rest + b"\n", b"\n")


def _plain_lines(text: bytes, ending: bytes) -> str:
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
        return Dialect("\t"), _USER_FILE_HEADERS[: 4 if user_file[3] else 3], 0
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


def _number_rows(rows: pl.Series, first_line: int, dialect: Dialect, width: int) -> pl.DataFrame:
    table = rows.to_frame("row")
    if dialect.separator == "\t" and width > 1:
        # Two stray quotes can seem to make one cell of many rows that are each complete.
        complete = f"(?:(?:[^\t\n]*\t){{{width - 1}}}[^\t\n]*\n)"
        lines = pl.when(_ROW.str.contains(f"\\A{complete}{{2,}}\\z"))
        table = table.select(
            lines.then(_ROW.str.extract_all("[^\n]*\n")).otherwise(pl.concat_list(_ROW))
        ).explode("row")
    spans = _ROW.str.count_matches("\n", literal=True).cast(pl.Int64)
    return table.with_columns((first_line + spans.cum_sum() - spans).alias(LINE))


def _select_cells(
    table: pl.DataFrame, dialect: Dialect, headers: Row, positions: dict[str, int], blank_rows: bool
) -> pl.DataFrame:
    width = len(headers)
    needed = max((at + 1 for at, header in enumerate(headers) if header.strip()), default=0)
    if not blank_rows:
        table = table.filter(~_ROW.str.contains(rf'\A[\s"\x1a{re.escape(dialect.separator)}]*\z'))
    elif width > 1:
        table = table.filter(_ROW.str.strip_chars(" \n") != "")
    surplus = (
        _CELLS.list.slice(width).list.join("").str.len_bytes() > _CELLS.list.slice(width).list.len()
    )
    fault = (
        pl.when(~dialect.is_whole(_ROW))
        .then(pl.lit("a quote is not closed"))
        .when((_CELLS.list.len() < needed) | surplus)
        .then(pl.lit(f"not the header's {width} cells"))
    )
    table = table.with_columns(cells=dialect.split_cells(_ROW)).with_columns(fault.alias(FAULT))
    cells = {
        name: dialect.unquote(_CELLS.list.get(at, null_on_oob=True)).str.replace(
            f"^'({FORMULA_START})", "$1"
        )
        for name, at in positions.items()
    }
    return name_cells(table, cells, {name: headers[at] for name, at in positions.items()})
