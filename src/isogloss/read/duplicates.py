"""Which rows are copies, older edits or deleted, found without holding the posts in memory."""

import numpy as np
import polars as pl

from isogloss.read.dispatch import ROW
from isogloss.read.formats.format import VERSION

KEPT, SHARES_ID, COPY, OLDER_EDIT, DELETED = range(5)

KEYS = (ROW, "post_key", "content_key", VERSION, "length")

_ROWS_AT_ONCE = 2_000_000


def fates(posts: pl.LazyFrame, records: int, deleted: pl.Series) -> pl.Series:
    """Return the fate of each record, by row number. `deleted` holds the keys of deleted ids."""
    fate = np.zeros(records, np.uint8)
    keys = posts.select(*KEYS, gone=pl.col("id_key").is_in(deleted.implode()))
    shares = -(-records // _ROWS_AT_ONCE)
    for share in range(shares):
        decided = decide(keys.filter(pl.col("post_key") % shares == share).collect())
        fate[decided[ROW].to_numpy()] = decided["fate"].to_numpy()
    return pl.Series("fate", fate)


def decide(rows: pl.DataFrame) -> pl.DataFrame:
    """Return ROW and `fate` for the rows in doubt. They have KEYS and whether they are `gone`, and
    are all the rows of their `post_key`s."""
    rows = rows.filter(pl.col("post_key").is_duplicated() | pl.col("gone"))
    # Where an id is not to be trusted, only rows that say the same thing are one post.
    trusted = pl.col("content_key").is_null().any().over("post_key")
    post = ("post_key", "content_key")
    # The newest edit wins, then the least cut text, then the first row.
    rows = rows.with_columns(pl.when(~trusted).then("content_key")).sort(
        VERSION, "length", ROW, descending=[True, True, False]
    )
    wins = pl.struct(post).is_first_distinct()
    fate = (
        pl.when(pl.col(VERSION) < pl.col(VERSION).max().over(post))
        .then(OLDER_EDIT)
        .when(~wins)
        .then(COPY)
        .when(pl.col("gone").any().over(post))
        .then(DELETED)
        .when(pl.col(ROW) > pl.col(ROW).min().over("post_key"), pl.col("content_key").is_not_null())
        .then(SHARES_ID)
        .otherwise(KEPT)
    )
    return rows.select(ROW, fate=fate)
