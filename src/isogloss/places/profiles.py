"""Reading the free text of a profile's location field."""

import polars as pl

from isogloss.places.atlas import Atlas
from isogloss.places.coordinates import written_points
from isogloss.places.points import resolve_points
from isogloss.places.ranker import rank_places
from isogloss.places.readings import READING_SCHEMA, as_readings

PLAUSIBLE = 0.005
_BATCH_STRINGS = 50_000


def read_profiles(strings: pl.Series, atlas: Atlas, *, floor: float = PLAUSIBLE) -> pl.DataFrame:
    """Return every reading of at least `floor` weight, in row order and likeliest first."""
    texts = strings.cast(pl.String).to_frame("text").with_row_index("row")
    distinct = texts["text"].drop_nulls().unique(maintain_order=True)
    batches = [
        _read_distinct(distinct.slice(start, _BATCH_STRINGS), atlas, floor)
        for start in range(0, len(distinct), _BATCH_STRINGS)
    ]
    if not batches:
        return READING_SCHEMA.to_frame()
    return texts.join(pl.concat(batches), on="text", maintain_order="left_right").drop("text")


def _read_distinct(strings: pl.Series, atlas: Atlas, floor: float) -> pl.DataFrame:
    points = written_points(strings)
    exact = resolve_points(points["lat"], points["lon"], atlas)
    exact = exact.with_columns(row=points["row"].gather(exact["row"]))
    named = rank_places(strings, floor).filter(~pl.col("row").is_in(exact["row"].implode()))
    readings = pl.concat([as_readings(named, atlas), exact])
    return readings.with_columns(text=strings.gather(readings["row"])).drop("row")
