"""Finding a table's header under any title rows, and naming its columns by key."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from isogloss.read.cells import FAULT, LINE, key

HEADER_SEARCH_ROWS = 40
REPEATED_HEADER = "a repeated header"

Row = Sequence[str]


class Header(NamedTuple):
    """A row taken for the header. Of several ways to split a file, the greatest is likeliest."""

    known: int  # how many of its cells are known names
    fits: bool  # whether it is as wide and as full as the rows under it
    width: int
    row: int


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

    def find_header(self, rows: Sequence[Row]) -> Header:
        """Take the first row as full as the table's, unless another is mostly of known names."""
        filled = [[cell for cell in row if cell.strip()] for row in rows]
        fullest, exact = max(map(len, filled)), set(map(key, self.exact))
        candidates: list[Header] = []
        for at, row in enumerate(rows):
            widths = [len(other) for other in rows[at + 1 :] if any(other)]
            fits = 2 * widths.count(len(row)) >= len(widths) and 2 * len(filled[at]) > fullest
            known = set(map(key, filled[at])) & self.keys
            first = not any(candidate.fits for candidate in candidates)
            # Further down, a cell such as "comment" is more likely a value than a name.
            if first or 2 * len(known) > len(filled[at]) or known & exact:
                candidates.append(Header(len(known), fits, len(row) if fits else 0, at))
        return max(candidates, key=lambda header: (header.known, header.fits))


def name_cells(
    rows: pl.DataFrame, cells: Mapping[str, pl.Expr], headers: Mapping[str, str]
) -> pl.DataFrame:
    """Select the cells of a table's rows, and mark rows that only repeat the header."""
    named = rows.select(
        LINE,
        FAULT,
        **{name: cell.fill_null("").str.strip_chars(" ") for name, cell in cells.items()},
    )
    if len(cells) < 2:
        return named
    repeats = pl.all_horizontal(
        pl.col(name) == header.strip(" ") for name, header in headers.items()
    )
    return named.with_columns(
        pl.when(repeats).then(pl.lit(REPEATED_HEADER)).otherwise(FAULT).alias(FAULT)
    )
