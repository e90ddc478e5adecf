"""Ids, which are text, and the signs that a spreadsheet has taken them for numbers."""

import polars as pl

from isogloss.read.values.sparse import rewrite

LONG_DIGITS = 16

_DRESSED_ID = r"""^(?:="?|')?([0-9]+)(?:\.0+|")?$"""


def plain_ids(cells: pl.Series) -> pl.Series:
    """Without the guards that keep a spreadsheet off an id, or the ".0" of a float column."""
    return rewrite(cells, r"^[=']|\.0+$", lambda some: some.str.replace(_DRESSED_ID, "$1"))


def is_long(ids: pl.Expr) -> pl.Expr:
    """Whether a number has too many digits for a spreadsheet, as a platform's ids do."""
    return ids.str.contains(f"^[0-9]{{{LONG_DIGITS},}}$")


def is_scientific(ids: pl.Expr) -> pl.Expr:
    return ids.str.contains(r"^[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]+$")


def looks_rounded(ids: pl.Expr) -> pl.Expr:
    """Spreadsheets keep 15 digits and JavaScript 17. A true id may end in zeros by chance."""
    return is_scientific(ids) | ids.str.contains(r"^[0-9]{15}0+$|^[0-9]{17}00+$")
