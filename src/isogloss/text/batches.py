"""The one pass over a collection's text."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import polars as pl

from isogloss.parallel import map_batches
from isogloss.posts import BATCH_POSTS, Posts
from isogloss.progress import track
from isogloss.text.tokens import Tokens, tokenize

T = TypeVar("T")


def map_tokens(
    function: Callable[[pl.DataFrame, Tokens, int], T],
    posts: Posts,
    columns: Sequence[str],
    description: str,
) -> Iterator[T]:
    """Call `function` with each batch, its tokens and the number of its first post."""

    def run(numbered: tuple[int, pl.DataFrame]) -> T:
        number, batch = numbered
        return function(batch, tokenize(batch["text"]), number * BATCH_POSTS)

    results = map_batches(run, enumerate(posts.batches(["text", *columns])))
    return track(results, description, posts.batch_count)
