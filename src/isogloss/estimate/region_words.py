"""The words that set each region apart from the others."""

from collections.abc import Collection

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from isogloss.estimate.withholding import too_few
from isogloss.places.atlas import Atlas
from isogloss.posts import Posts
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.sparse import from_entries
from isogloss.stats.splits import draws
from isogloss.tasks.locate.roster import Roster
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN, Whereabouts
from isogloss.tasks.topics.lettering import plain_words
from isogloss.tasks.topics.sample import Sample
from isogloss.tasks.topics.templates import post_weights
from isogloss.tasks.topics.word_choice import WordChoice
from isogloss.text.tokens import tokenize

SCHEMA = pl.Schema({"region": pl.String(), "word": pl.String(), "weight": pl.Float64()})
SAMPLE_POSTS = 60_000
WORDS_KEPT = 20

_POSTS_EACH = 8
_CHARACTERS = 2000
_PRIOR_USES = 1000
_LEAST_Z = 3.5  # thousands of words are tried in each region
_LEAST_RATIO = 1.5


def region_words(
    posts: Posts,
    roster: Roster,
    where: Whereabouts,
    published: Collection[str],
    atlas: Atlas,
    seed: int = 0,
    choice: WordChoice | None = None,
) -> pl.DataFrame:
    """Return `region`, `word` and `weight`, with each region's most telling word first.

    An author counts once for a word, by their chance of being in their likeliest region.
    `choice` says which words may be shown.
    """
    homes = _likely_homes(where, published)
    sample = _sample(posts, roster, homes, seed)
    if sample["region"].n_unique() < 2:
        return SCHEMA.to_frame()
    tokens = tokenize(plain_words(sample["text"]))
    # Squared, all the copies of one template add up to fewer than three authors.
    own_wording = post_weights(tokens, pl.int_range(sample.height, eager=True)) ** 2
    texts = Sample(sample, tokens, own_wording)
    vocabulary = (choice or WordChoice()).vocabulary(texts, atlas, MIN_AUTHORS)
    vocabulary = vocabulary.keeping(~vocabulary.is_place)
    rows, words = vocabulary.presence(tokens).nonzero()
    uses = (
        sample.select("author", "region", use=pl.col("chance") * own_wording)[rows]
        .with_columns(word=words)
        .group_by("author", "region", "word")
        .agg(pl.max("use"))
        .sort("author", "word")
    )
    regions, region = np.unique(uses["region"].to_numpy(), return_inverse=True)
    shape = (len(regions), len(vocabulary))
    users = from_entries(region, uses["word"].to_numpy(), uses["use"].to_numpy(), shape)
    return (
        telling_words(users)
        .sort("row", "weight", "column", descending=[False, True, False])
        .group_by("row", maintain_order=True)
        .head(WORDS_KEPT)
        .select(
            region=pl.lit(where.regions.gather(regions)).gather("row"),
            word=pl.lit(pl.Series(vocabulary.words, dtype=pl.String)).gather("column"),
            weight=pl.col("weight").round(1),
        )
    )


def telling_words(users: csr_array) -> pl.DataFrame:
    """Return `row`, `column` and `weight` where a region clearly favours a word.

    `users` counts authors, shape (regions, words). The weight is the z-score of the log odds ratio
    against all other regions, under a Dirichlet prior in proportion to the word's overall use
    (Monroe, Colaresi and Quinn 2008).
    """
    counts = users.astype(np.float64).tocoo()
    enough = ~too_few(counts.data)
    row, column, here = counts.row[enough], counts.col[enough], counts.data[enough]
    overall, size, total = counts.sum(axis=0)[column], counts.sum(axis=1)[row], counts.sum()
    prior = _PRIOR_USES * overall / total
    inside, outside = here + prior, overall - here + prior
    odds = inside / (size + _PRIOR_USES - inside)
    ratio = odds * (total - size + _PRIOR_USES - outside) / outside
    z = np.log(ratio) / np.sqrt(1 / inside + 1 / outside)
    found = pl.DataFrame({"row": row, "column": column, "weight": z})
    return found.filter((z >= _LEAST_Z) & (ratio >= _LEAST_RATIO))


def _likely_homes(where: Whereabouts, published: Collection[str]) -> pl.DataFrame:
    """Slivers of many authors' probability must not pass for ten people who live there."""
    chances = where.chances.tocoo()
    wanted = where.regions.is_in(list(set(published) - {UNKNOWN, ELSEWHERE})).to_numpy()
    likely = (chances.data > 0.5) & wanted[chances.col]
    return pl.DataFrame(
        {"author": chances.row[likely], "region": chances.col[likely]}
        | {"chance": chances.data[likely]}
    )


def _sample(posts: Posts, roster: Roster, homes: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Draw by the square root of a region's size, so that large ones do not crowd out the rest."""
    wrote = np.bincount(roster.of_post, minlength=len(roster))
    author = homes["author"].to_numpy()
    taken = pl.col("posts").clip(upper_bound=_POSTS_EACH)
    drawn = (
        homes.with_columns(draw=draws(roster.names.gather(author), seed), posts=wrote[author])
        .sort("draw", "author")
        .sort((taken.cum_sum() / taken.sum().sqrt()).over("region"), "region")
        .filter(taken.cum_sum() <= SAMPLE_POSTS)
    )
    is_drawn = np.zeros(len(roster), np.bool_)
    is_drawn[drawn["author"].to_numpy()] = True
    kept: NDArray[np.bool_] = is_drawn[roster.of_post] & _is_spread(roster, wrote)
    texts, start = [], 0
    for batch in posts.batches(["text", "lang", "created_at"]):
        chosen = batch.filter(kept[start : start + batch.height])
        texts.append(chosen.with_columns(pl.col("text").str.head(_CHARACTERS)))
        start += batch.height
    sample = pl.concat(texts).with_columns(author=roster.of_post[kept].astype(author.dtype))
    return sample.join(homes, on="author", maintain_order="left")


def _is_spread(roster: Roster, wrote: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Mark a few of each author's posts, evenly spaced from first to last."""
    return np.asarray(roster.nth_post * np.int64(_POSTS_EACH) % wrote[roster.of_post] < _POSTS_EACH)
