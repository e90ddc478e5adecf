"""`read_posts`: from any source to the post table and its ledger."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from isogloss.posts import POST_SCHEMA, Posts
from isogloss.progress import stage
from isogloss.read import messages
from isogloss.read.dispatch import ROW, extra_column
from isogloss.read.duplicates import KEPT, fates
from isogloss.read.file_habits import settle_habits
from isogloss.read.filters import post_filters, too_few_posts
from isogloss.read.finish import BLANK_TEXT, DROPS, REPAIRS, finish
from isogloss.read.first_pass import FirstPass
from isogloss.read.ledger import Ledger
from isogloss.read.options import ReadOptions, Settings, check_options
from isogloss.read.records import Source
from isogloss.read.spool import Spool


@dataclass(frozen=True)
class Collection:
    posts: Posts
    ledger: Ledger
    has_authors: bool
    inputs: list[dict[str, Any]]  # name, format and records of each file
    timezone: str


@contextmanager
def read_posts(
    source: Source,
    *,
    needs: Sequence[str] = ("text",),
    extra: Sequence[str] = (),
    every_row: bool = False,
    language: bool = True,
    dates: bool = True,
    allow_empty: bool = False,
    **options: Unpack[ReadOptions],
) -> Iterator[Collection]:
    """Read the whole source. The posts may be on disk, so use them inside the block.

    `needs` names the field that a table must have, `text` or `profile_location`, and `extra` other
    columns to keep as text. With `every_row`, copies stay and an unreadable row becomes a blank one.
    Without `language`, none is identified; without `dates`, an unsettled date order is no error.
    """
    settings = check_options(
        options, needs=needs, extra=extra, every_row=every_row, language=language
    )
    settings = replace(
        settings, dates=(dates and not every_row) or bool(settings.since or settings.until)
    )
    with tempfile.TemporaryDirectory(prefix="isogloss-") as folder:
        found = FirstPass(source, settings, Path(folder))
        found.run()
        messages.check_files(found)
        posts = _second_pass(found, settings, Path(folder))
        messages.report_losses(found, allow_empty=allow_empty)
        yield Collection(posts, found.ledger, found.has_authors, _inputs(found), settings.timezone)


def _second_pass(found: FirstPass, settings: Settings, folder: Path) -> Posts:
    ledger, kept = found.ledger, Spool(folder / "kept")
    repairs = REPAIRS | (BLANK_TEXT if "text" in settings.needs else {})
    with stage("Checking posts", found.posts.height) as advance:
        for posts in _surviving(found, settings, folder):
            ledger.note_repairs(posts, repairs)
            extra = {name: extra_column(name) for name in settings.extra if name not in POST_SCHEMA}
            kept.append(posts.select(*POST_SCHEMA, **extra).cast(dict(POST_SCHEMA)))
            advance(posts.height)
    ledger.kept = kept.height
    return Posts(kept.scan(), kept.height)


def _surviving(found: FirstPass, settings: Settings, folder: Path) -> Iterator[pl.DataFrame]:
    ledger = found.ledger
    habits = settle_habits(found.signs, found.files, settings)
    fate = None if settings.every_row else fates(found.posts.scan(), ledger.read, found.deleted)
    drops = DROPS | {("filtered", why): holds for why, holds in post_filters(settings).items()}

    def sift(posts: pl.DataFrame) -> pl.DataFrame:
        marked = posts.lazy().with_columns(fate=KEPT if fate is None else fate.gather(posts[ROW]))
        finished = finish(marked, habits, any_authors=found.has_authors)
        return ledger.drop(finished.collect(engine="in-memory"), drops)

    batches = map(sift, found.posts.drain())
    if settings.min_posts <= 1:
        return batches
    # An author's posts can be counted only when all other filters have run.
    sifted = Spool(folder / "sifted")
    for posts in batches:
        sifted.append(posts)
    rare = too_few_posts(sifted.scan(), settings.min_posts)
    reason = ("filtered", "by an author with fewer posts than --min-posts")
    return (ledger.drop(posts, {reason: rare}) for posts in sifted.drain())


def _inputs(found: FirstPass) -> list[dict[str, Any]]:
    return [
        {
            "name": file.name,
            "format": "+".join(n for n in found.formats[number] if n).replace("table", file.layout)
            or file.layout,
            "records": found.formats[number].total(),
        }
        for number, file in enumerate(found.files)
        if not file.skipped
    ]
