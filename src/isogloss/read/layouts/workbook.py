"""Spreadsheets: xlsx, and the other kinds that the same library reads."""

from collections.abc import Iterator

import polars as pl

from isogloss.read.cells import FAULT, LINE
from isogloss.read.files.stream import Stream
from isogloss.read.layouts.header import HEADER_SEARCH_ROWS, Wanted, name_cells
from isogloss.read.limits import UnreadableError


def workbook_records(stream: Stream, wanted: Wanted) -> Iterator[pl.DataFrame]:
    """Yield the rows of every sheet that holds such a table. Others are notes or summaries."""
    refusals, tables = [], 0
    for sheet in sheets(stream):
        top = sheet.head(HEADER_SEARCH_ROWS).fill_null("").rows()
        at = wanted.find_header(top).row
        try:
            positions = wanted.choose(top[at])
        except UnreadableError as refusal:
            refusals.append(refusal)
            continue
        rows = sheet.with_columns(
            pl.int_range(1, pl.len() + 1).alias(LINE), pl.lit(None, pl.String).alias(FAULT)
        ).slice(at + 1)
        if not wanted.blank_rows:
            rows = rows.filter(pl.any_horizontal(pl.col(sheet.columns).str.strip_chars() != ""))
        cells = {name: pl.nth(position) for name, position in positions.items()}
        yield name_cells(rows, cells, {name: top[at][n] for name, n in positions.items()})
        tables += 1
    if not tables:
        raise (
            refusals[0] if refusals else UnreadableError("the workbook is empty. Export it again.")
        )


def sheets(stream: Stream) -> Iterator[pl.DataFrame]:
    import fastexcel

    with stream.seekable_file() as file:
        content = file.read()
    try:
        workbook = fastexcel.read_excel(content)
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.height:
                yield sheet.to_polars()
    except fastexcel.FastExcelError as error:
        raise UnreadableError(
            "not a workbook that can be read: it is damaged or has a password. Save it as CSV."
        ) from error
