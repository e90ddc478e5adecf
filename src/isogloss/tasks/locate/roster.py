"""Number the authors of a collection."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import uncounted
from isogloss.posts import Posts


@dataclass(frozen=True)
class Roster:
    """Authors, numbered in the order of their first post."""

    names: pl.Series  # (authors,)
    handles: pl.Series  # (authors,) in lower case
    of_post: NDArray[np.int32]  # (posts,) each post's author
    nth_post: NDArray[np.int32]  # (posts,) 0 for an author's first post, and so on

    def __len__(self) -> int:
        return len(self.names)

    @classmethod
    def of(cls, posts: Posts) -> "Roster":
        table = posts.table.select("author", "handle").collect()
        of_post, firsts = numbered(table["author"])
        nth, authors = np.empty_like(of_post), table[firsts]
        _count_off(of_post, np.zeros(len(firsts), np.int32), nth)
        return cls(authors["author"], authors["handle"].str.to_lowercase(), of_post, nth)


def numbered(names: pl.Series) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Number the names in the order that they first appear, and return those places too."""
    places = names.to_frame("name").with_row_index()
    first = places.select(pl.first("index").over("name")).to_series().to_numpy()
    is_first = first == places["index"].to_numpy()
    return (np.cumsum(is_first, dtype=np.int32) - 1)[first], np.flatnonzero(is_first)


@uncounted
def _count_off(authors: Any, seen: Any, nth: Any) -> None:
    for post in range(len(authors)):
        nth[post] = seen[authors[post]]
        seen[authors[post]] += 1
