"""What the posts' other columns say of each row: geotags, profiles, mentions and habits."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.parallel import together
from isogloss.places.atlas import Atlas
from isogloss.places.profiles import read_profiles
from isogloss.posts import Posts
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.homes import TAG_COLUMNS, geotag_homes, geotags
from isogloss.tasks.locate.roster import numbered

HABITS = {
    "language": pl.col("lang"),
    "time_zone": pl.col("time_zone"),
    "hour": pl.col("created_at").dt.hour() // 2,
}


@dataclass(frozen=True)
class Habit:
    values: pl.Series
    counts: csr_array  # (rows, values) posts


class Fields:
    """The attributes are those of `Evidence`, and `doubtful_tags`, which are readings."""

    def __init__(
        self, posts: Posts, row_of_post: NDArray[np.int32], handles: pl.Series, atlas: Atlas
    ) -> None:
        """`handles` holds each row's own."""
        self._table, self._row_of_post, self._rows = posts.table, row_of_post, len(handles)
        self.profiles, (self.tags, self.doubtful_tags), graph, *habits = together(
            partial(self._profiles, atlas),
            partial(self._tags, atlas),
            partial(self._mentions, handles),
            *(partial(self._habit, value) for value in HABITS.values()),
        )
        self.handles, self.mentions, self.own_handles = graph
        self.habits = dict(zip(HABITS, habits, strict=True))

    def _with_rows(self, columns: pl.LazyFrame, wanted: pl.Expr) -> pl.DataFrame:
        some = columns.with_row_index("post").filter(wanted).collect()
        rows = self._row_of_post[some["post"].to_numpy()].astype(np.uint32)
        return some.drop("post").with_columns(row=rows)

    def _tags(self, atlas: Atlas) -> tuple[pl.DataFrame, pl.DataFrame]:
        is_tagged = pl.any_horizontal(pl.col("lat", "place", "place_lat").is_not_null())
        tags, doubtful = geotags(self._with_rows(self._table.select(TAG_COLUMNS), is_tagged), atlas)
        return geotag_homes(tags), doubtful

    def _profiles(self, atlas: Atlas) -> pl.DataFrame:
        """Read the profile as it stood at each row's last post in the input."""
        profiles = self._table.select("profile_location").collect().to_series()
        given = np.flatnonzero(profiles.is_not_null().to_numpy())
        latest = np.full(self._rows, -1)
        np.maximum.at(latest, self._row_of_post[given], given)
        rows = np.flatnonzero(latest >= 0)
        readings = read_profiles(profiles.gather(latest[rows]), atlas)
        return readings.with_columns(row=rows[readings["row"].to_numpy()].astype(np.uint32))

    def _habit(self, value: pl.Expr) -> Habit:
        given = self._with_rows(self._table.select(value=value), pl.col("value").is_not_null())
        values = given["value"].unique().sort()
        columns = given["value"].replace_strict(values, np.arange(len(values), dtype=np.int32))
        counts = from_entries(given["row"], columns, 1, (self._rows, len(values)))
        return Habit(values.cast(pl.String), counts)

    def _mentions(self, own_handles: pl.Series) -> tuple[pl.Series, csr_array, csr_array]:
        listed = self._table.select(handle="mentions").with_row_index("post")
        pairs = listed.explode("handle").drop_nulls().collect()
        named = pl.concat([own_handles, pairs["handle"]])
        numbers, firsts = numbered(named)
        own, mentioned = numbers[: self._rows], numbers[self._rows :]
        rows = self._row_of_post[pairs["post"].to_numpy()]
        others, shape = mentioned != own[rows], (self._rows, len(firsts))
        return (
            named.gather(firsts).rename("handle"),
            from_entries(rows[others], mentioned[others], 1, shape),
            from_entries(np.arange(self._rows), own, 1, shape),
        )
