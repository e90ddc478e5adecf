"""What an export format declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from isogloss.read.cells import keys_in

# What a format may give beside the post table's own columns. All are text.
OUTCOME = "outcome"  # notices, filtered or rejected; null for a post
REASON = "reason"
DELETES = "deletes"  # the id of a post that this record takes back
IDENTITY = "identity"  # what all copies and edits of a post share, where that is not its id
VERSION = "version"  # a number that is greater in a later edit
LOOSE_PAIR = "loose_pair"  # set where lat and lon came from one cell that does not give the order
BOX = "box"  # the place tag's corners, longitude first
NOTES = (OUTCOME, REASON, DELETES, IDENTITY, VERSION, LOOSE_PAIR, BOX)


@dataclass(frozen=True)
class Format:
    """How records of one kind become posts: a column of text from their cells, for each field."""

    name: str
    claims: pl.Expr  # true for the records that are of this format
    columns: Mapping[str, pl.Expr]
    platform: str | None = None
    finished: bool = False  # the text and language are already as the post table has them

    @cached_property
    def keys(self) -> set[str]:
        return keys_in([self.claims, *self.columns.values()])


@dataclass(frozen=True)
class Wrapper:
    """A record that holds other records, such as a page of results."""

    claims: pl.Expr
    reads: frozenset[str]  # the keys that `unwrap` needs, beside those of `claims`
    # Takes the claimed records and every wanted key, and gives records with PARENT.
    unwrap: Callable[[pl.DataFrame, frozenset[str]], pl.DataFrame]

    @cached_property
    def keys(self) -> set[str]:
        return keys_in([self.claims]) | self.reads


def outcome(name: str, reasons: Mapping[str, pl.Expr]) -> dict[str, pl.Expr]:
    """The columns that give a record this outcome, for the first reason that holds."""
    reason = pl.coalesce(pl.when(holds).then(pl.lit(text)) for text, holds in reasons.items())
    return {REASON: reason, OUTCOME: pl.when(reason.is_not_null()).then(pl.lit(name))}


def true_if(holds: pl.Expr) -> pl.Expr:
    """A flag as text. It is null rather than false, so that other evidence can still set it."""
    return pl.when(holds).then(pl.lit("true"))
