"""The posts that topics are learned from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.errors import IsoglossError
from isogloss.parallel import map_batches
from isogloss.posts import Posts, compacted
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

    def drawn(batch: pl.DataFrame) -> pl.DataFrame:
        batch = batch.remove(pl.col("lang") != "en") if paper else batch
        batch = batch.with_columns(pl.col("text").str.head(_CHARACTERS))
        return batch.with_columns(draw=draws(batch["text"], 0))

    def lowest(parts: list[pl.DataFrame]) -> pl.DataFrame:
        ordered = pl.concat(parts).sort("draw", *columns[1:])
        return ordered.filter(pl.col("draw").ne_missing(pl.col("draw").shift(_COPIES))).head(
            SAMPLE_POSTS
        )

    parts, highest = [drawn(posts.table.select(columns).head(0).collect())], 1.0
    for batch in map_batches(drawn, posts.batches(columns)):
        parts.append(compacted(batch.filter(pl.col("draw") <= highest)))
        if sum(map(len, parts)) >= 2 * SAMPLE_POSTS:
            parts = [lowest(parts)]
            highest = parts[0]["draw"][-1] if len(parts[0]) == SAMPLE_POSTS else 1.0
    return lowest(parts).drop("draw")
