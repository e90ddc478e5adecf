"""Finding a table's header under any title rows, and naming its columns by key."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from isogloss.read.cells import FAULT, LINE, key

HEADER_SEARCH_ROWS = 40
REPEATED_HEADER = "a repeated header"

Row = Sequence[str]


@dataclass(frozen=True)
class Wanted:
    """The columns that a caller is after."""

    keys: frozenset[str]  # the ones that it knows
    check: Callable[[tuple[str, ...]], None]  # raises if these headers will not do
    exact: frozenset[str] = frozenset()  # headers that win over others with the same key
    objects: frozenset[str] = frozenset()  # JSON objects to keep whole
    everything: bool = False  # keep every column, under its own header
    blank_rows: bool = False

    def choose(self, headers: Row) -> dict[str, int]:
        """Return the position of each column to keep, by the name to give it."""
        self.check(tuple(headers))
        chosen: dict[str, int] = {}
        for position, header in enumerate(headers):
            name = header.strip().lower() if self.everything else key(header)
            if name and (self.everything or name in self.keys):
                chosen[name] = position if header in self.exact else chosen.get(name, position)
        return chosen

    def likeness(self, rows: Sequence[Row], at: int) -> tuple[int, int, int]:
        """How much row `at` looks like the header. Compare it with other rows' or other splits'."""
        row = rows[at]
        known = len({key(cell) for cell in row} & self.keys)
        widths = [len(other) for other in rows[at + 1 :] if any(other)]
        fits = 2 * widths.count(len(row)) >= len(widths)
        # A title such as "Date:" is known too, but is narrower than the header or ends early.
        named = sum(bool(cell.strip()) for cell in row)
        widest = max(sum(bool(cell.strip()) for cell in other) for other in rows)
        return known if fits or known > 1 else 0, fits * (1 + (2 * named > widest > 1)), -at

    def find_header(self, rows: Sequence[Row]) -> int:
        return max(range(len(rows)), key=lambda at: self.likeness(rows, at))


def name_cells(
    rows: pl.DataFrame, cells: Mapping[str, pl.Expr], headers: Mapping[str, str]
) -> pl.DataFrame:
    """Select the cells of a table's rows, and mark rows that only repeat the header."""
    named = rows.select(LINE, FAULT, **{name: cell.fill_null("") for name, cell in cells.items()})
    if len(cells) < 2:
        return named
    repeats = pl.all_horizontal(pl.col(name) == header for name, header in headers.items())
    return named.with_columns(
        pl.when(repeats).then(pl.lit(REPEATED_HEADER)).otherwise(FAULT).alias(FAULT)
    )
