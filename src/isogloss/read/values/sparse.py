"""Doing slow work only on the few cells that need it."""

from collections.abc import Callable

import polars as pl


def patch(
    values: pl.Series, where: pl.Series, cells: pl.Series, read: Callable[[pl.Series], pl.Series]
) -> pl.Series:
    """Return `values`, with what `read` makes of `cells` in the rows marked by `where`."""
    rows = where.arg_true()
    if len(rows) == len(values) > 0:
        return read(cells).cast(values.dtype).alias(values.name)
    return values.clone().scatter(rows, read(cells.gather(rows))) if len(rows) else values


def rewrite(cells: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Change the cells in which a pattern is found, and leave the others."""
    return patch(cells, cells.str.contains(pattern), cells, change)
