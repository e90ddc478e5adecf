"""The last step for each post: settle its values by its file's habits, and note what it lost."""

import polars as pl

from isogloss.read import duplicates
from isogloss.read.cells import FILE
from isogloss.read.dispatch import ROW
from isogloss.read.file_habits import Habits
from isogloss.read.formats.format import LOOSE_PAIR
from isogloss.read.values import ids
from isogloss.read.values.points import is_point

_FATE = pl.col("fate")

DROPS = {
    ("duplicates", "a copy of another record"): _FATE == duplicates.COPY,
    ("duplicates", "replaced by a later edit"): _FATE == duplicates.OLDER_EDIT,
    ("filtered", "deleted"): _FATE == duplicates.DELETED,
}
_NO_POINT = pl.col("had_point") & pl.col("lat").is_null()
REPAIRS = {
    "no date: it could not be read": pl.col("had_date") & pl.col("created_at").is_null(),
    "no point: it is (0, 0), out of range, swapped or not a number": _NO_POINT
    & ~pl.col("unordered"),
    "no point: its order is unknown; name the column with --column lat_lon=NAME or lon_lat=NAME": pl.col(
        "unordered"
    ),
    "point turned round: the file has longitude first": pl.col("turned")
    & pl.col("lat").is_not_null(),
    "id given a suffix: another post has it too": _FATE == duplicates.SHARES_ID,
    "author's id was rounded": pl.col("rounded_author"),
    "no author, so the post is its own": ~pl.col("has_author") & pl.col("platform").is_not_null(),
}
BLANK_TEXT = {"no text": pl.col("text") == ""}


def finish(posts: pl.LazyFrame, habits: Habits, *, any_authors: bool) -> pl.LazyFrame:
    """Return the post table's columns in their final form, beside those that REPAIRS reads."""
    file, author, row = pl.col(FILE), pl.col("author"), pl.col(ROW).cast(pl.String)
    posts = posts.with_columns(
        id=pl.when(_FATE == duplicates.SHARES_ID)
        .then(pl.col("id") + "-" + row)
        .otherwise(pl.coalesce("id", row)),
        created_at=_date(habits),
        turned=file.is_in(habits.lon_first),
        unordered=pl.col(LOOSE_PAIR) & file.is_in(habits.unknown_point_order),
        rounded_author=ids.is_scientific(author)
        | (file.is_in(habits.rounded_authors) & ids.looks_rounded(author)),
    )
    lat, lon = (pl.when("turned").then(b).otherwise(a) for a, b in (("lat", "lon"), ("lon", "lat")))
    valid = is_point(lat, lon) & ~pl.col("unordered")
    known = pl.coalesce(
        pl.when(~pl.col("rounded_author")).then(author.str.strip_prefix("@")), "handle"
    )
    # Beside real authors, a bare id could be somebody's.
    own = "post-" + pl.col("id") if any_authors else pl.col("id")
    return posts.with_columns(
        lat=pl.when(valid).then(lat),
        lon=pl.when(valid).then(lon),
        author=pl.coalesce(known, own),
        handle=pl.coalesce("handle", known, own),
        has_author=known.is_not_null(),
    )


def _date(habits: Habits) -> pl.Expr:
    day_first, month_first = pl.col("day_first"), pl.col("month_first")
    return (
        pl.when(pl.col(FILE).is_in(habits.day_first))
        .then(day_first)
        .when(pl.col(FILE).is_in(habits.month_first))
        .then(month_first)
        .when(~(day_first != month_first).fill_null(False))
        .then(pl.coalesce(day_first, month_first))
    )
