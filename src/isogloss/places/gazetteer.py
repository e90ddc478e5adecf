"""Every name of every place."""

from enum import IntEnum
from functools import cache

import polars as pl

from isogloss.places.atlas import DATA


class Source(IntEnum):
    """How a place comes by a name, from the most to the least direct."""

    MAIN = 0
    OTHER = 1  # another language, or an older name
    SHORTENED = 2  # without "County", "City", "upon Tyne" and the like
    CODE = 3  # an ISO or postal code
    CAPITALS = 4  # a listed abbreviation or an airport's code
    INITIALS = 5
    FLAG = 6
    LEARNED = 7  # used by many authors who live there


@cache
def all_names() -> pl.DataFrame:
    """Return `key` (the plain name without spaces), its number of `words`, `place`, `source`."""
    return pl.read_parquet(DATA / "names.parquet").with_columns(pl.col("place").cum_sum())


@cache
def wider_names() -> pl.Series:
    """Return the keys of continents and the like, which are real but lie in no one country."""
    return pl.read_parquet(DATA / "wider_names.parquet")["key"]


def look_up(keys: pl.Series) -> pl.DataFrame:
    return all_names().filter(pl.col("key").is_in(keys.implode()))
