"""The grammar of delimited text, as patterns that polars runs over whole blocks.

Table libraries stop at a ragged row or a stray quote, or drop it unseen. Here such a row is one
line that matches nothing better, so it costs that line alone.
"""

import re
from dataclasses import dataclass

import polars as pl

_IN_QUOTES = r'(?:[^"]|"")*'
# As Spark and many scripts write quotes.
_IN_QUOTES_ESCAPED = r'(?:[^"\\\n]|\\[^\n])*'


@dataclass(frozen=True)
class Dialect:
    separator: str

    def _cell(self, *, strict: bool = False) -> str:
        plain = f"[^{re.escape(self.separator)}\n]"
        unquoted = f'[^"{re.escape(self.separator)}\n]{plain}*'
        # Tab-separated files are often written with no quoting, so that a quote is only text.
        loose = f'"{plain}*' if self.separator == "\t" else f'"[^"\n]*"{unquoted}'
        others = "" if strict else f'"{_IN_QUOTES_ESCAPED}"|{loose}|'
        return f'(?: *"{_IN_QUOTES}" *|{others}{unquoted}|)'

    def _row(self, last_cell: str = "", *, strict: bool = False) -> str:
        cell = self._cell(strict=strict)
        return f"(?:{cell}{re.escape(self.separator)})*" + (last_cell or f"{cell}\n")

    def split_rows(self, text: str, *, last: bool) -> tuple[pl.Series, str]:
        """Split text that ends with a line break into rows, and a row that the next block ends."""
        unfinished = self._row(f' *"{_IN_QUOTES}\\z', strict=True)
        choices = [unfinished, self._row(strict=True), self._row(), "[^\n]*\n"]
        rows = pl.Series([text]).str.extract_all("|".join(choices[last:])).item()
        if not last and rows.tail(1).str.contains(f"\\A{unfinished}").any():
            return rows[:-1], rows[-1]
        return rows, ""

    def regular_row(self, width: int) -> str:
        """A row of this many cells that keeps every rule, and so is safe for polars' own reader."""
        separator = re.escape(self.separator)
        cell = f'(?:"{_IN_QUOTES}"|[^"{separator}\n]*)'
        return f"\\A(?:{cell}{separator}){{{width - 1}}}{cell}\n\\z"

    def is_whole(self, rows: pl.Expr) -> pl.Expr:
        return rows.str.contains(f"\\A{self._row()}\\z")

    def split_cells(self, rows: pl.Expr) -> pl.Expr:
        """Each row's cells as a list, still in their quotes and with their last separator."""
        return rows.str.extract_all(f"{self._cell()}[{re.escape(self.separator)}\n]")

    @staticmethod
    def unquote(cells: pl.Expr) -> pl.Expr:
        bare = cells.str.head(-1)
        inner = bare.str.strip_chars(" ").str.slice(1).str.head(-1)
        return (
            pl.when(bare.str.contains(f'\\A *"{_IN_QUOTES}" *\\z'))
            .then(inner.str.replace_all('""', '"', literal=True))
            .when(bare.str.contains(f'\\A"{_IN_QUOTES_ESCAPED}"\\z'))
            .then(inner.str.replace_all('\\"', '"', literal=True))
            .otherwise(bare)
        )
