"""The last step for each post: settle its values by its file's habits, and note what it lost."""

import polars as pl

from isogloss.read import duplicates
from isogloss.read.cells import FILE
from isogloss.read.dispatch import ROW
from isogloss.read.file_habits import Habits
from isogloss.read.formats.format import LOOSE_PAIR
from isogloss.read.values import ids
from isogloss.read.values.points import is_point

_FILE, _FATE = pl.col(FILE), pl.col("fate")
_UNORDERED, _ROUNDED_AUTHOR = pl.col("unordered"), pl.col("rounded_author")
_LOST_POINT = pl.col("had_point") & pl.col("lat").is_null() & ~_UNORDERED

DROPS = {
    ("duplicates", "a copy of another record"): _FATE == duplicates.COPY,
    ("duplicates", "replaced by a later edit"): _FATE == duplicates.OLDER_EDIT,
    ("filtered", "deleted"): _FATE == duplicates.DELETED,
}
REPAIRS = {
    "no date: it could not be read": pl.col("had_date") & pl.col("created_at").is_null(),
    "no point: it is (0, 0), out of range, swapped or not a number": _LOST_POINT,
    "no point: give its order with --column lat_lon=NAME or lon_lat=NAME": _UNORDERED,
    "point turned round: the file has longitude first": pl.col("turned"),
    "id given a suffix: another post has it too": _FATE == duplicates.SHARES_ID,
    "author's id not used: it has lost digits": _ROUNDED_AUTHOR,
    "no author, so the post is its own": ~pl.col("has_author") & pl.col("platform").is_not_null(),
}
BLANK_TEXT = {"no text": pl.col("text") == ""}


def finish(
    posts: pl.DataFrame, habits: Habits, taken: pl.Series, *, any_authors: bool
) -> pl.DataFrame:
    """Return the post table's columns in their final form, beside those that REPAIRS reads.

    `taken` holds the row numbers that are some post's own id.
    """
    row = pl.col(ROW).cast(pl.String)
    suffixed = pl.when(_FATE == duplicates.SHARES_ID).then(pl.col("id") + "-" + row)
    made_up = pl.when(pl.col(ROW).is_in(taken.implode())).then("row-" + row).otherwise(row)
    posts = posts.with_columns(id=pl.coalesce(suffixed, "id", made_up), created_at=_date(habits))
    return _with_authors(_with_points(posts, habits), habits, any_authors)


def _date(habits: Habits) -> pl.Expr:
    day_first, month_first = pl.col("day_first"), pl.col("month_first")
    return (
        pl.when(_FILE.is_in(habits.day_first))
        .then(day_first)
        .when(_FILE.is_in(habits.month_first))
        .then(month_first)
        .when(~(day_first != month_first).fill_null(False))
        .then(pl.coalesce(day_first, month_first))
    )


def _with_points(posts: pl.DataFrame, habits: Habits) -> pl.DataFrame:
    turned = _FILE.is_in(habits.lon_first) & is_point(pl.col("lon"), pl.col("lat"))
    posts = posts.with_columns(
        lat=pl.when(turned).then("lon").otherwise("lat"),
        lon=pl.when(turned).then("lat").otherwise("lon"),
        turned=turned,
        unordered=pl.col(LOOSE_PAIR) & _FILE.is_in(habits.unknown_point_order),
    )
    valid = is_point(pl.col("lat"), pl.col("lon")) & ~_UNORDERED
    return posts.with_columns(pl.when(valid).then(pl.col("lat", "lon")))


def _with_authors(posts: pl.DataFrame, habits: Habits, any_authors: bool) -> pl.DataFrame:
    author = pl.col("author")
    suspect = pl.when(_FILE.is_in(habits.rounded_authors)).then(author)
    posts = posts.with_columns(
        rounded_author=ids.is_scientific(author) | ids.looks_rounded(suspect)
    )
    trusted = pl.when(~_ROUNDED_AUTHOR.fill_null(False)).then(author.str.strip_prefix("@"))
    known = pl.coalesce(trusted, "handle").replace("[deleted]", None)
    # Beside real authors, a bare id could be somebody's.
    own = "post-" + pl.col("id") if any_authors else pl.col("id")
    posts = posts.with_columns(author=pl.coalesce(known, own), has_author=known.is_not_null())
    return posts.with_columns(pl.col("handle").fill_null(author))
