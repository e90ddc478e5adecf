"""Number the authors of a collection."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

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
        authors = table.unique("author", keep="first", maintain_order=True).with_row_index()
        numbers = table.select("author").join(authors, on="author", maintain_order="left")
        nth = numbers.select(pl.int_range(pl.len(), dtype=pl.Int32).over("index")).to_series()
        of_post = numbers["index"].cast(pl.Int32).to_numpy()
        return cls(authors["author"], authors["handle"].str.to_lowercase(), of_post, nth.to_numpy())
