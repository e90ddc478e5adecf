"""From the rows of delimited text to their cells, with a fault for each row that has none."""

import re

import polars as pl

from isogloss.output import FORMULA_START
from isogloss.read.cells import FAULT, LINE
from isogloss.read.layouts.dialect import Dialect
from isogloss.read.layouts.header import Row, name_cells

_ROW, _CELLS = pl.col("row"), pl.col("cells")
# A pattern that counts more cells than this is slow to build.
_WIDEST_COUNTED = 200


class CellReader:
    def __init__(
        self, dialect: Dialect, headers: Row, positions: dict[str, int], *, blank_rows: bool
    ) -> None:
        self._dialect, self._headers, self._positions = dialect, headers, positions
        self._width, self._blank_rows = len(headers), blank_rows

    def read(self, rows: pl.Series, first_line: int) -> pl.DataFrame:
        spans = _ROW.str.count_matches("\n", literal=True).cast(pl.Int64)
        table = self._apart(rows.to_frame("row"))
        table = self._without_blanks(
            table.with_columns((first_line + spans.cum_sum() - spans).alias(LINE))
        )
        table = (
            self._split_regular(table)
            if self._are_regular(table["row"])
            else self._split_any(table)
        )
        cells = {
            name: pl.col(str(at)).str.replace(f"^'({FORMULA_START})", "$1")
            for name, at in self._positions.items()
        }
        return name_cells(
            table, cells, {name: self._headers[at] for name, at in self._positions.items()}
        )

    def _apart(self, table: pl.DataFrame) -> pl.DataFrame:
        """In a TSV, two stray quotes can seem to make one cell of lines that are each a row."""
        if self._dialect.separator != "\t" or self._width == 1:
            return table
        lines, tabs = (_ROW.str.count_matches(mark, literal=True) for mark in "\n\t")
        several = pl.when(lines > 1, tabs == lines * (self._width - 1))
        rows = several.then(_ROW.str.extract_all("[^\n]*\n")).otherwise(pl.concat_list(_ROW))
        return table.select(rows.explode())

    def _without_blanks(self, table: pl.DataFrame) -> pl.DataFrame:
        if self._blank_rows and self._width == 1:
            return table
        fillers = "" if self._blank_rows else f'"{re.escape(self._dialect.separator)}'
        spaces = r" \n" if self._blank_rows else r"\s\x1a"
        return table.filter(~_ROW.str.contains(rf"\A[{spaces}{fillers}]*\z"))

    def _are_regular(self, rows: pl.Series) -> bool:
        if rows.is_empty() or not 1 < self._width <= _WIDEST_COUNTED:
            return False
        return rows.str.contains(self._dialect.regular_row(self._width)).all()

    def _split_regular(self, table: pl.DataFrame) -> pl.DataFrame:
        # Without the empty line, polars would take a first cell such as "x^2" for compressed data.
        cells = pl.scan_csv(
            b"\n" + table["row"].str.join().cast(pl.Binary).item(),
            skip_lines=1,
            has_header=False,
            separator=self._dialect.separator,
            schema=dict.fromkeys(map(str, range(self._width)), pl.String),
        ).select(map(str, self._positions.values()))
        return table.with_columns(pl.lit(None, pl.String).alias(FAULT), *cells.collect())

    def _split_any(self, table: pl.DataFrame) -> pl.DataFrame:
        named = max(
            (at + 1 for at, header in enumerate(self._headers) if header.strip()), default=0
        )
        # An empty cell is just its separator, and spreadsheets add or drop those at a row's end.
        surplus = _CELLS.list.slice(self._width).list
        ragged = (_CELLS.list.len() < named) | (surplus.join("").str.len_bytes() > surplus.len())
        fault = (
            pl.when(~self._dialect.is_whole(_ROW))
            .then(pl.lit("a quote is not closed"))
            .when(ragged)
            .then(pl.lit(f"not the header's {self._width} cells"))
        )
        cells = (
            _CELLS.list.get(at, null_on_oob=True).alias(str(at)) for at in self._positions.values()
        )
        table = table.with_columns(cells=self._dialect.split_cells(_ROW))
        return table.with_columns(fault.alias(FAULT), *cells).with_columns(
            self._dialect.unquote(pl.col(str(at))).alias(str(at)) for at in self._positions.values()
        )
