"""`read_posts`: from any source to the post table and its ledger."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Unpack

from isogloss.posts import Posts
from isogloss.read import messages
from isogloss.read.file_habits import settle_habits
from isogloss.read.first_pass import FirstPass
from isogloss.read.ledger import Ledger
from isogloss.read.options import ReadOptions, check_options
from isogloss.read.records import Source
from isogloss.read.second_pass import second_pass
from isogloss.read.self_reading import SelfReading
from isogloss.scratch import temporary_folder


@dataclass(frozen=True)
class Account:
    """What was read."""

    ledger: Ledger
    has_authors: bool
    inputs: list[dict[str, Any]]  # name, format and records of each file
    timezone: str


@dataclass(frozen=True)
class Collection(Account):
    posts: Posts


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
    columns to keep as text. With `every_row`, copies stay and an unreadable row is kept blank.
    Without `language`, none is identified; without `dates`, an unsettled date order is no error.
    """
    asked = {"needs": needs, "extra": extra, "every_row": every_row}
    asked |= {"language": language, "dates": dates}
    if isinstance(source, SelfReading):
        yield source.read(allow_empty=allow_empty, **asked, **options)
        return
    settings = check_options(options, **asked)
    with temporary_folder() as folder:
        first = FirstPass(source, settings, folder)
        first.run()
        found = first.found
        messages.check_files(found, settings)
        habits = settle_habits(found.signs, found.files, settings)
        posts = second_pass(first, habits, settings, folder)
        messages.report_losses(found, habits, allow_empty=allow_empty)
        yield Collection(found.ledger, found.has_authors, found.inputs(), settings.timezone, posts)
