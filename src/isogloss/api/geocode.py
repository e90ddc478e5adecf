"""`isogloss.geocode`: from profile locations to places."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from isogloss.errors import check_choice
from isogloss.output import StrPath, table_output
from isogloss.places.atlas import Atlas, load_atlas
from isogloss.places.geocoder import geocode_geotags, geocode_profiles
from isogloss.places.levels import LEVELS
from isogloss.places.tags import TAG_SCHEMA

if TYPE_CHECKING:
    from isogloss.read import ReadOptions, Source

_STRINGS = pl.Schema({"profile_location": pl.String()})


def geocode(
    input: Source | pl.Series,
    *,
    output: StrPath | None = None,
    level: str = "city",
    regions: StrPath | None = None,
    mentions: bool = False,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> pl.DataFrame:
    """Return a row per input row: its likeliest place, and every reading in `candidates`.

    `input` is a file, a frame, or a Series of strings. The place comes from `profile_location`;
    an input without any is placed by its GPS points and place tags instead. Nothing here is
    random: `seed` is taken because every command takes it.

    With `mentions`, return a row for each place that the posts' text names.
    """
    check_choice("--level", level, LEVELS)
    with table_output(output) as write:
        atlas = load_atlas(regions)
        if mentions:
            table = _mentioned(_as_source(input, "text"), output, level, atlas, options)
        else:
            table = _placed(
                _read(_as_source(input, "profile_location"), output, options), level, atlas
            )
        write(table)
    return table


def _placed(rows: pl.DataFrame, level: str, atlas: Atlas) -> pl.DataFrame:
    if "lat" in rows.columns:
        places = geocode_geotags(rows, level, atlas)
    else:
        authors = rows.get_column("author", default=None)
        places = geocode_profiles(rows["profile_location"], authors, level, atlas)
    return rows.select("id", "profile_location").hstack(places)


def _mentioned(
    source: Source, output: StrPath | None, level: str, atlas: Atlas, options: ReadOptions
) -> pl.DataFrame:
    # These load the compiled kernels, which a column of profiles does without.
    from isogloss.places.subjects import mentioned_places
    from isogloss.read import check_outputs, read_posts

    check_outputs(source, output)
    with read_posts(source, language=False, dates=False, **options) as collection:
        return mentioned_places(collection.posts, level, atlas)


def _read(source: Source, output: StrPath | None, options: ReadOptions) -> pl.DataFrame:
    """Return each row's `id`, `author` and profile, and its geotag if no row has a profile."""
    if isinstance(source, pl.DataFrame) and source.schema == _STRINGS and not options:
        # A bare column needs none of the reader's work, which takes as long as geocoding it.
        return source.with_columns(id=pl.int_range(pl.len()).cast(pl.String))
    from isogloss.read import check_outputs, read_posts

    check_outputs(source, output)
    with read_posts(
        source, needs=("profile_location",), every_row=True, language=False, **options
    ) as collection:
        posts = collection.posts.table
        rows = posts.select("id", "author", "profile_location").collect()
        if rows["profile_location"].null_count() < rows.height:
            return rows
        return rows.hstack(posts.select("lat", "lon", *TAG_SCHEMA).collect())


def _as_source(input: Any, column: str) -> Any:
    # Both polars and pandas Series have this method, and neither's frames do.
    is_series = hasattr(type(input), "to_frame")
    return input.to_frame(column) if is_series else input
