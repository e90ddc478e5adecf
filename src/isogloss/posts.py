"""The post table, which every reader fills and every later stage reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

POST_SCHEMA = pl.Schema(
    {
        "id": pl.String(),  # never null
        "author": pl.String(),  # never null; distinct people have distinct values
        "handle": pl.String(),  # never null; without the @
        "created_at": pl.Datetime("us", "UTC"),
        "text": pl.String(),  # never null; plain and whole
        "lang": pl.String(),  # ISO 639-1 where one exists; null when it cannot be told
        "lat": pl.Float64(),  # the post's own GPS point
        "lon": pl.Float64(),
        "place": pl.String(),  # the place tag's full name
        "place_level": pl.String(),  # city (or anything finer), region or country
        "place_country": pl.String(),  # ISO 3166-1 alpha-2
        "place_lat": pl.Float64(),  # the centre of the tag's box, for city-level tags only
        "place_lon": pl.Float64(),
        "profile_location": pl.String(),
        "time_zone": pl.String(),  # as the author's profile names it
        "followers": pl.Int64(),
        "mentions": pl.List(pl.String()),  # never null; lower-case handles without the @
        "reply_to": pl.String(),  # the id of the post replied to
        "is_repost": pl.Boolean(),  # never null
        "platform": pl.String(),  # twitter, bluesky, mastodon or reddit; null for a plain table
    }
)

BATCH_POSTS = 50_000


@dataclass(frozen=True)
class Posts:
    """A post table in input order, which may be larger than memory."""

    table: pl.LazyFrame
    count: int

    @classmethod
    def of(cls, frame: pl.DataFrame) -> "Posts":
        return cls(frame.lazy(), frame.height)

    @property
    def batch_count(self) -> int:
        return -(-self.count // BATCH_POSTS)

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        """Yield the posts in order. Batch borders depend on the row number alone."""
        for start in range(0, self.count, BATCH_POSTS):
            yield self.table.select(columns).slice(start, BATCH_POSTS).collect()


def compacted(rows: pl.DataFrame) -> pl.DataFrame:
    """Copy the strings. A few rows that are filtered from a batch keep all of its text alive."""
    return pl.read_ipc(rows.write_ipc(None, compat_level=pl.CompatLevel.oldest()).getvalue())
