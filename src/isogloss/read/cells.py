"""Records as a flat table of text cells, which is what every file layout is read into.

A column is named by its key: its header, or its dotted path in a JSON record, without case or
separators. So `user.screen_name`, `user_screen_name` and `User Screen Name` are one column.
A null cell means that the record has no such field, and "" that the field is empty.
"""

import re
from collections.abc import Iterable

import polars as pl

FILE, LINE, FAULT = "_file", "_line", "_fault"  # FAULT says why a record could not be parsed
FROM_JSON = "_json"  # not null where the record was JSON
PARENT = "_parent"  # the position of the record that this one came out of
# Starts the cell of a JSON array or object, so that it is not taken for a value.
NESTED = "\x1c"
CUT_OFF = "cut off"
KEY_SEPARATORS = " _.-"

_ASCII_LOWER = str.maketrans({chr(c): chr(c + 32) for c in range(ord("A"), ord("Z") + 1)})


def key(name: str) -> str:
    # A leading underscore counts: `_id` is not `id`, nor `place._type` `place.type`.
    name = re.sub(r"\s", " ", name).strip(" \ufeff").translate(_ASCII_LOWER).replace("._", ".$")
    return name[:1] + re.sub(f"[{KEY_SEPARATORS}]", "", name[1:])


def cell(name: str) -> pl.Expr:
    return pl.col(key(name))


def has(*names: str) -> pl.Expr:
    """Whether the record has any of these fields, even an empty one."""
    return pl.any_horizontal(cell(name).is_not_null() for name in names)


def filled(cells: pl.Expr) -> pl.Expr:
    """The cells that hold a value, and null for those that are empty, arrays or objects."""
    return pl.when((cells != "") & ~cells.str.starts_with(NESTED)).then(cells)


def value(*names: str) -> pl.Expr:
    """The first of these fields that holds a value."""
    return pl.coalesce(filled(cell(name)) for name in names)


def numbers(cells: pl.Expr) -> pl.Expr:
    """The numbers written in each cell, as a list of text."""
    return cells.str.extract_all(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")


def number_at(name: str, position: int) -> pl.Expr:
    return numbers(cell(name)).list.get(position, null_on_oob=True)


def first_listed(name: str) -> pl.Expr:
    """The first item of a list of ids or codes."""
    return cell(name).str.extract(r"[0-9A-Za-z][-0-9A-Za-z]*", 0)


def listed(name: str, member: str) -> pl.Expr:
    """The values of one member in a list of objects, joined by spaces. They hold no spaces."""
    found = cell(name).str.extract_all(rf"""["']{member}["']:\s*["'][^"']+""")
    return found.list.join(" ").str.replace_all(rf"""["']{member}["']:\s*["']""", "")


def keys_in(expressions: Iterable[pl.Expr]) -> set[str]:
    return {name for expression in expressions for name in expression.meta.root_names()}


def with_keys(records: pl.DataFrame, keys: Iterable[str]) -> pl.DataFrame:
    """Add the columns that no record has, as nulls."""
    absent = pl.Series([None], dtype=pl.String).new_from_index(0, records.height)
    return records.hstack([absent.alias(name) for name in set(keys) - set(records.columns)])


def faulty_record(line: int, reason: str) -> pl.DataFrame:
    return pl.DataFrame({LINE: [line], FAULT: [reason]})
