"""`isogloss.geocode`: from profile locations to places."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from isogloss.api.rows import collecting
from isogloss.errors import check_choice
from isogloss.output import StrPath, table_output
from isogloss.places.atlas import Atlas, load_atlas
from isogloss.places.geocoder import geocode_geotags, geocode_profiles
from isogloss.places.levels import LEVELS

if TYPE_CHECKING:
    from isogloss.read import ReadOptions, Source

_STRINGS = pl.Schema({"profile_location": pl.String()})


@contextmanager
def geocode_rows(
    input: Source | pl.Series,
    *,
    output: StrPath | None = None,
    level: str = "city",
    regions: StrPath | None = None,
    mentions: bool = False,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Iterator[pl.LazyFrame]:
    """Return a row per input row: its likeliest place, and every reading in `candidates`.

    `input` is a file, a frame, or a Series of strings. The place comes from `profile_location`;
    an input without any is placed by its GPS points and place tags instead. Nothing here is
    random: `seed` is taken because every command takes it.

    With `mentions`, return a row for each place that the posts' text names.
    """
    check_choice("--level", level, LEVELS)
    source = _as_source(input, "text" if mentions else "profile_location")
    with table_output(output) as write:
        found = _mentioned if mentions else _placed
        with found(source, output, level, load_atlas(regions), options) as table:
            write(table)
            yield table


geocode = collecting(geocode_rows)


@contextmanager
def _placed(
    source: Source, output: StrPath | None, level: str, atlas: Atlas, options: ReadOptions
) -> Iterator[pl.LazyFrame]:
    if isinstance(source, pl.DataFrame) and source.schema == _STRINGS and not options:
        # A bare column needs none of the reader's work, which takes as long as geocoding it.
        numbered = source.lazy().with_row_index("id").cast({"id": pl.String})
        yield geocode_profiles(numbered, level, atlas)
        return
    from isogloss.read import check_outputs, read_posts

    check_outputs(source, output)
    with read_posts(
        source, needs=("profile_location",), every_row=True, language=False, **options
    ) as collection:
        posts = collection.posts.table
        has_profiles = posts.select(pl.count("profile_location")).collect().item()
        yield (geocode_profiles if has_profiles else geocode_geotags)(posts, level, atlas)


@contextmanager
def _mentioned(
    source: Source, output: StrPath | None, level: str, atlas: Atlas, options: ReadOptions
) -> Iterator[pl.LazyFrame]:
    # These load the compiled kernels, which a column of profiles does without.
    from isogloss.places.subjects import mentioned_places
    from isogloss.read import check_outputs, read_posts

    check_outputs(source, output)
    with read_posts(source, language=False, dates=False, **options) as collection:
        yield mentioned_places(collection.posts, level, atlas).lazy()


def _as_source(input: Any, column: str) -> Any:
    # Both polars and pandas Series have this method, and neither's frames do.
    is_series = hasattr(type(input), "to_frame")
    return input.to_frame(column) if is_series else input
