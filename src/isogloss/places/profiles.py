"""Reading the free text of a profile's location field."""

from math import ceil

import numpy as np
import polars as pl

from isogloss.parallel import map_batches
from isogloss.places.atlas import Atlas
from isogloss.places.columns import ranges
from isogloss.places.coordinates import written_points
from isogloss.places.points import resolve_points
from isogloss.places.ranker import profile_ranker
from isogloss.places.readings import READING_SCHEMA, as_readings
from isogloss.progress import track

PLAUSIBLE = 0.005
_BATCH_STRINGS = 10_000


def read_profiles(strings: pl.Series, atlas: Atlas, *, floor: float = PLAUSIBLE) -> pl.DataFrame:
    """Return every reading of at least `floor` weight, in row order and likeliest first."""
    distinct, number = distinct_strings(strings)
    readings = read_distinct(distinct, atlas, floor)
    stops = np.cumsum(np.bincount(readings["row"], minlength=len(distinct)))
    row, reading = ranges(np.append(0, stops)[number], stops[number])
    return readings[reading].with_columns(row=pl.Series(row, dtype=pl.UInt32))


def distinct_strings(strings: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return the distinct strings in order of appearance, and each string's position among them."""
    strings = strings.cast(pl.String).fill_null("").str.strip_chars()
    distinct = strings.unique(maintain_order=True)
    return distinct, strings.cast(pl.Enum(distinct)).to_physical()


def read_distinct(strings: pl.Series, atlas: Atlas, floor: float = PLAUSIBLE) -> pl.DataFrame:
    if strings.is_empty():
        return READING_SCHEMA.to_frame()
    size = ceil(len(strings) / ceil(len(strings) / _BATCH_STRINGS))
    starts, ranker = range(0, len(strings), size), profile_ranker()

    def read(start: int) -> pl.DataFrame:
        batch = strings.slice(start, size)
        points = written_points(batch)
        exact = resolve_points(points["lat"], points["lon"], atlas)
        exact = exact.with_columns(row=points["row"].gather(exact["row"]))
        named = ranker.rank(batch, floor).filter(~pl.col("row").is_in(exact["row"].implode()))
        readings = as_readings(named, atlas).merge_sorted(exact, "row")
        return readings.with_columns(pl.col("row") + start)

    return pl.concat(track(map_batches(read, starts), "Reading places", len(starts)), rechunk=True)
