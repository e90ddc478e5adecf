"""Counts that add up over the parts of a collection, in any order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

T = TypeVar("T")


def added(left: T, right: T) -> T:
    """Add numbers, arrays and the classes below; in tuples and dicts, member by member."""
    one: Any = left
    other: Any = right
    if isinstance(one, dict):
        total: Any = one | other | {key: added(one[key], other[key]) for key in one if key in other}
    elif isinstance(one, tuple):
        total = tuple(map(added, one, other))
    else:
        total = one + other
    return total  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Keyed:
    """Sums of columns, with a row for each value of the other columns."""

    table: pl.DataFrame
    sums: tuple[str, ...]

    @classmethod
    def of(cls, table: pl.DataFrame, *sums: str) -> Self:
        keys = [name for name in table.columns if name not in sums]
        return cls(table.group_by(keys).sum().sort(keys), sums)

    def __add__(self, other: Self) -> Self:
        return self.of(pl.concat([self.table, other.table], how="vertical_relaxed"), *self.sums)


@dataclass(frozen=True)
class Lowest:
    """The lowest distinct values, in order."""

    values: NDArray[np.float64]
    most: int

    @classmethod
    def of(cls, values: NDArray[np.float64], most: int) -> Self:
        return cls(np.unique(values)[:most], most)

    def __add__(self, other: Self) -> Self:
        return self.of(np.concatenate([self.values, other.values]), self.most)


class Unsettled(Exception):
    """A part needs a total that is not known yet. Its arguments are the name and its own count."""


@dataclass(frozen=True)
class Whole:
    """A collection's totals, by name. Each is counted when it is first asked for, and then kept.

    Code that sees only a `part` cannot count one alone, and raises `Unsettled`. Its runner adds up
    the parts' counts and runs them again, so every part must ask for the same totals in one order.
    """

    totals: dict[str, Any] = field(default_factory=dict)
    part: bool = False
    _derived: dict[str, Any] = field(default_factory=dict)

    def total(self, name: str, count: Callable[[], T]) -> T:
        if name not in self.totals:
            if self.part:
                raise Unsettled(name, count())
            self.totals[name] = count()
        return self.totals[name]  # type: ignore[no-any-return]

    def derived(self, name: str, make: Callable[[], T]) -> T:
        """Keep what is worked out from totals alone."""
        if name not in self._derived:
            self._derived[name] = make()
        return self._derived[name]  # type: ignore[no-any-return]
