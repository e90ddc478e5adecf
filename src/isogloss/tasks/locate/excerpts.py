"""The evidence about some authors, cut from the parts of a collection and joined."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from isogloss.posts import Posts
from isogloss.stats.row_sets import RowSets
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.dialects import Dialects
from isogloss.tasks.locate.evidence import MAX_POSTS, Evidence
from isogloss.tasks.locate.fields import Habit


def excerpt(evidence: Evidence, authors: NDArray[np.bool_], *, text: bool) -> Evidence:
    """Keep these authors' rows in order, without their mentions, and their posts only if `text`."""
    kept = authors[evidence.owners]
    rows, numbers = np.flatnonzero(kept), np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)

    def renumbered(table: pl.DataFrame) -> pl.DataFrame:
        row = numbers[table["row"].to_numpy()]
        return table.with_columns(row=row.astype(np.uint32)).filter(row >= 0)

    row_of_post = numbers[evidence.row_of_post]
    nth = pl.DataFrame({"row": row_of_post}).select(pl.int_range(pl.len()).over("row"))
    is_read = text & (row_of_post >= 0) & (nth.to_series().to_numpy() < MAX_POSTS)
    handles, own = np.unique(evidence.own_handles[rows].indices, return_inverse=True)
    return replace(
        evidence,
        authors=evidence.authors.filter(authors),
        owners=(np.cumsum(authors, dtype=np.int32) - 1)[evidence.owners[rows]],
        row_of_post=row_of_post[is_read],
        words=evidence.words.unite(numbers, len(rows)),
        habits={name: Habit(h.values, h.counts[rows]) for name, h in evidence.habits.items()},
        dialects=Dialects(renumbered(evidence.dialects.steps)),
        **_only_own(evidence.handles.gather(handles), own),
        places=renumbered(evidence.places),
        profiles=renumbered(evidence.profiles),
        tags=renumbered(evidence.tags),
        posts=Posts.of(evidence.posts.table.select("text").collect().filter(is_read)),
    )


def joined(parts: Sequence[Evidence]) -> Evidence:
    """The excerpts must be of different authors."""
    rows = np.cumsum([0, *map(len, parts)], dtype=np.int32)
    authors = np.cumsum([0, *(len(part.authors) for part in parts)], dtype=np.int32)

    def stacked(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
        moved = (t.with_columns(pl.col("row") + int(n)) for t, n in zip(tables, rows, strict=False))
        return pl.concat(moved, how="vertical_relaxed")

    named = pl.concat(part.handles.gather(part.own_handles.indices) for part in parts)
    handles = named.unique().sort()
    return replace(
        parts[0],
        authors=pl.concat(part.authors for part in parts),
        owners=np.concatenate([p.owners + n for p, n in zip(parts, authors, strict=False)]),
        row_of_post=np.concatenate([p.row_of_post + n for p, n in zip(parts, rows, strict=False)]),
        words=RowSets.stack([part.words for part in parts]),
        habits={name: _habit([p.habits[name] for p in parts]) for name in parts[0].habits},
        dialects=Dialects(stacked([part.dialects.steps for part in parts])),
        **_only_own(handles, handles.search_sorted(named).to_numpy()),
        places=stacked([part.places for part in parts]),
        profiles=stacked([part.profiles for part in parts]),
        tags=stacked([part.tags for part in parts]),
        posts=Posts.of(pl.concat(part.posts.table for part in parts).collect()),
    )


def _only_own(handles: pl.Series, own: NDArray[np.integer]) -> dict[str, csr_array]:
    shape = (len(own), len(handles))
    return {
        "handles": handles,
        "own_handles": from_entries(np.arange(len(own)), own, 1, shape),
        "mentions": csr_array(shape, dtype=np.float32),
    }


def _habit(parts: list[Habit]) -> Habit:
    values = pl.concat(part.values for part in parts).unique().sort()

    def widened(part: Habit) -> csr_array:
        own, shape = np.arange(len(part.values)), (len(part.values), len(values))
        return part.counts @ from_entries(own, values.search_sorted(part.values), 1, shape)

    return Habit(values, vstack([widened(part) for part in parts], format="csr"))
