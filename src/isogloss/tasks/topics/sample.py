"""The posts that topics are learned from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.errors import IsoglossError
from isogloss.posts import Posts
from isogloss.stats.splits import draws
from isogloss.tasks.topics.lettering import plain_words
from isogloss.tasks.topics.templates import post_weights
from isogloss.text.tokens import Tokens, tokenize

SAMPLE_POSTS = 60_000
_COPIES = 10  # of one text; more would only crowd other texts out
_CHARACTERS = 2000  # of one text, since pairs of words grow with the square of its length
_COLUMNS = ("text", "created_at", "author", "lang")


@dataclass(frozen=True)
class Sample:
    posts: pl.DataFrame  # `text`, `created_at`, `author`, `lang`, and any others asked for
    tokens: Tokens
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, posts: Posts, extra: Sequence[str] = (), *, paper: bool = False) -> "Sample":
        """Keep the texts with the lowest hashes, in the order of those hashes.

        Neither the order of the input nor a seed changes the result, and adding posts to a
        collection changes it as little as it can. The paper learns from English alone.
        """
        kept = draw_texts(posts, extra, paper=paper)
        if paper and kept.is_empty():
            raise IsoglossError(
                "The preset paper learns from English posts, and there are none. Leave it out."
            )
        tokens = tokenize(plain_words(kept["text"]))
        return cls(kept, tokens, post_weights(tokens, kept["author"]))

    def days(self, timezone: str) -> pl.Series:
        return self.posts["created_at"].dt.convert_time_zone(timezone).dt.date().alias("day")


def draw_texts(posts: Posts, extra: Sequence[str] = (), *, paper: bool = False) -> pl.DataFrame:
    """Drawing again from the joined draws of a collection's parts gives the whole's."""
    columns = list(dict.fromkeys([*_COLUMNS, *extra]))
    kept = posts.table.select(*columns, draw=pl.lit(0.0)).head(0).collect()
    for batch in posts.batches(columns):
        batch = batch.remove(pl.col("lang") != "en") if paper else batch
        batch = batch.with_columns(pl.col("text").str.head(_CHARACTERS))
        batch = batch.with_columns(draw=draws(batch["text"], 0))
        if kept.height == SAMPLE_POSTS:
            batch = batch.filter(pl.col("draw") <= kept["draw"][-1])
        kept = (
            pl.concat([kept, batch])
            .sort("draw", *columns[1:])
            .filter(pl.int_range(pl.len()).over("draw") < _COPIES)
            .head(SAMPLE_POSTS)
        )
    return kept.drop("draw")
