"""The pass over the posts once all are known: copies go, filters run, and values are settled."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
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
from isogloss.read.ledger import Ledger
from isogloss.read.options import Settings
from isogloss.read.spool import Spool

RARE_AUTHOR = ("filtered", "by an author with fewer posts than --min-posts")


@dataclass(frozen=True)
class Sifting:
    """The steps that need only one batch, once these are known."""

    settings: Settings
    habits: Habits
    has_authors: bool

    def sift(self, posts: pl.DataFrame, taken: pl.Series, ledger: Ledger) -> pl.DataFrame:
        """The posts have their `fate`, and `taken` is as `finish` wants it."""
        filters = {("filtered", why): holds for why, holds in post_filters(self.settings).items()}
        finished = finish(posts, self.habits, taken, any_authors=self.has_authors)
        return ledger.drop(finished, DROPS | filters)

    def keep(self, posts: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
        """Count the posts that are left, and return them as the post table."""
        ledger.note_repairs(posts, REPAIRS | (BLANK_TEXT if "text" in self.settings.needs else {}))
        ledger.kept += posts.height
        extra = [name for name in self.settings.extra if name not in POST_SCHEMA]
        return posts.select(*POST_SCHEMA, **{name: extra_column(name) for name in extra})


def second_pass(first: FirstPass, habits: Habits, settings: Settings, folder: Path) -> Posts:
    followers = first.posts.scan().select(pl.col("followers").count())
    check_followers(settings, lambda: followers.collect().item())
    sifting, ledger = Sifting(settings, habits, first.found.has_authors), first.found.ledger
    batches = _sifted(first, sifting)
    if settings.min_posts > 1:
        batches = _by_frequent_authors(batches, ledger, settings.min_posts, folder)
    kept = Spool(folder / "kept")
    for posts in batches:
        kept.append(sifting.keep(posts, ledger))
    return Posts(kept.scan(), kept.height)


def check_followers(settings: Settings, count: Callable[[], int]) -> None:
    """`count` gives the number of posts with a count of followers."""
    if (settings.min_followers, settings.max_followers) != (None, None) and not count():
        raise IsoglossError(
            "--min-followers and --max-followers: the input gives no follower counts. "
            "Name their column with --column followers=NAME, or leave the filter out."
        )


def numbers_in_use(posts: pl.LazyFrame, records: int) -> pl.Series:
    """Return the ids that could also be given to a post that has none."""
    number = pl.col("id").cast(posts.collect_schema()[ROW], strict=False)
    return posts.select(number).filter(pl.col("id") < records).collect().to_series()


def _sifted(first: FirstPass, sifting: Sifting) -> Iterator[pl.DataFrame]:
    ledger, height = first.found.ledger, first.posts.height
    with stage("Checking posts", height) as advance:
        posts = first.posts.scan()
        keyed = posts.head(0 if sifting.settings.every_row else height)
        fates = duplicates.fates(keyed, ledger.read, first.deleted)
        has_gaps = posts.select(pl.col("id").has_nulls()).collect().item()
        taken = numbers_in_use(posts.head(height * has_gaps), ledger.read)
        for batch in first.posts.drain():
            yield sifting.sift(batch.with_columns(fates.gather(batch[ROW])), taken, ledger)
            advance(batch.height)


def _by_frequent_authors(
    batches: Iterator[pl.DataFrame], ledger: Ledger, min_posts: int, folder: Path
) -> Iterator[pl.DataFrame]:
    # An author's posts can be counted only when all other filters have run.
    sifted = Spool(folder / "sifted")
    for posts in batches:
        sifted.append(posts)
    rare = {RARE_AUTHOR: too_few_posts(sifted.scan(), min_posts)}
    return (ledger.drop(posts, rare) for posts in sifted.drain())
