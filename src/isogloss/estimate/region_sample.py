"""Some posts of each region's authors, in which to look for the region's own words."""

from collections.abc import Collection

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.posts import Posts, compacted
from isogloss.stats.splits import draws
from isogloss.tasks.locate.roster import Roster
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN, Whereabouts

SAMPLE_POSTS = 60_000
_POSTS_EACH = 8
_CHARACTERS = 2000


def sample_by_region(
    posts: Posts,
    roster: Roster,
    where: Whereabouts,
    published: Collection[str],
    seed: int = 0,
    size: int = SAMPLE_POSTS,
) -> pl.DataFrame:
    """Draw by the square root of a region's size, so that large ones do not crowd out the rest."""
    homes = _likely_homes(where, published)
    wrote = np.bincount(roster.of_post, minlength=len(roster))
    author = homes["author"].to_numpy()
    taken = pl.col("posts").clip(upper_bound=_POSTS_EACH)
    drawn = (
        homes.with_columns(draw=draws(roster.names.gather(author), seed), posts=wrote[author])
        .sort("draw", "author")
        .sort((taken.cum_sum() / taken.sum().sqrt()).over("region"), "region")
        .filter(taken.cum_sum() <= size)
    )
    is_drawn = np.zeros(len(roster), np.bool_)
    is_drawn[drawn["author"].to_numpy()] = True
    kept: NDArray[np.bool_] = is_drawn[roster.of_post] & _is_spread(roster, wrote)
    texts, start = [], 0
    for batch in posts.batches(["text", "lang", "created_at"]):
        chosen = batch.filter(kept[start : start + batch.height])
        texts.append(compacted(chosen.with_columns(pl.col("text").str.head(_CHARACTERS))))
        start += batch.height
    sample = pl.concat(texts).with_columns(author=roster.of_post[kept].astype(author.dtype))
    return sample.join(homes, on="author", maintain_order="left")


def _is_spread(roster: Roster, wrote: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Mark a few of each author's posts, evenly spaced from first to last."""
    return np.asarray(roster.nth_post * np.int64(_POSTS_EACH) % wrote[roster.of_post] < _POSTS_EACH)


def _likely_homes(where: Whereabouts, published: Collection[str]) -> pl.DataFrame:
    """Slivers of many authors' probability must not pass for ten people who live there."""
    chances = where.chances.tocoo()
    wanted = where.regions.is_in(list(set(published) - {UNKNOWN, ELSEWHERE})).to_numpy()
    likely = (chances.data > 0.5) & wanted[chances.col]
    return pl.DataFrame(
        {"author": chances.row[likely], "region": chances.col[likely]}
        | {"chance": chances.data[likely]}
    )
