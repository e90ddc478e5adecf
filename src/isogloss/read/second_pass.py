"""The pass over the posts once all are known: copies go, filters run, and values are settled."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from isogloss.errors import IsoglossError
from isogloss.posts import POST_SCHEMA, Posts
from isogloss.progress import stage
from isogloss.read import duplicates
from isogloss.read.dispatch import ROW, extra_column
from isogloss.read.file_habits import Habits
from isogloss.read.filters import post_filters, too_few_posts
from isogloss.read.finish import BLANK_TEXT, DROPS, REPAIRS, finish
from isogloss.read.first_pass import FirstPass
from isogloss.read.options import Settings
from isogloss.read.spool import Spool


def second_pass(found: FirstPass, habits: Habits, settings: Settings, folder: Path) -> Posts:
    _check_followers(found.posts.scan(), settings)
    batches = _sifted(found, habits, settings)
    if settings.min_posts > 1:
        batches = _by_frequent_authors(batches, found, settings.min_posts, folder)
    repairs = REPAIRS | (BLANK_TEXT if "text" in settings.needs else {})
    extra = {name: extra_column(name) for name in settings.extra if name not in POST_SCHEMA}
    kept = Spool(folder / "kept")
    for posts in batches:
        found.ledger.note_repairs(posts, repairs)
        kept.append(posts.select(*POST_SCHEMA, **extra))
    found.ledger.kept = kept.height
    return Posts(kept.scan(), kept.height)


def _check_followers(posts: pl.LazyFrame, settings: Settings) -> None:
    if settings.min_followers is None and settings.max_followers is None:
        return
    if not posts.select(pl.col("followers").count()).collect().item():
        raise IsoglossError(
            "--min-followers and --max-followers: the input gives no follower counts. "
            "Name their column with --column followers=NAME, or leave the filter out."
        )


def _sifted(found: FirstPass, habits: Habits, settings: Settings) -> Iterator[pl.DataFrame]:
    drops = DROPS | {("filtered", why): holds for why, holds in post_filters(settings).items()}
    with stage("Checking posts", found.posts.height) as advance:
        keyed = found.posts.scan().head(0 if settings.every_row else found.posts.height)
        fates = duplicates.fates(keyed, found.ledger.read, found.deleted)
        taken = _numbers_in_use(found)
        for posts in found.posts.drain():
            marked = posts.with_columns(fates.gather(posts[ROW]))
            yield found.ledger.drop(
                finish(marked, habits, taken, any_authors=found.has_authors), drops
            )
            advance(posts.height)


def _numbers_in_use(found: FirstPass) -> pl.Series:
    """Return the ids that could also be given to a post that has none."""
    posts = found.posts.scan()
    has_gaps = posts.select(pl.col("id").has_nulls()).collect().item()
    number = pl.col("id").cast(posts.collect_schema()[ROW], strict=False)
    ids = posts.head(found.posts.height * has_gaps).select(number)
    return ids.filter(pl.col("id") < found.ledger.read).collect().to_series()


def _by_frequent_authors(
    batches: Iterator[pl.DataFrame], found: FirstPass, min_posts: int, folder: Path
) -> Iterator[pl.DataFrame]:
    # An author's posts can be counted only when all other filters have run.
    sifted = Spool(folder / "sifted")
    for posts in batches:
        sifted.append(posts)
    reason = ("filtered", "by an author with fewer posts than --min-posts")
    rare = {reason: too_few_posts(sifted.scan(), min_posts)}
    return (found.ledger.drop(posts, rare) for posts in sifted.drain())
