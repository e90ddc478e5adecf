"""`isogloss.convert`: any export into the post table."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Unpack

import polars as pl

from isogloss.output import StrPath, staged_file, table_output
from isogloss.posts import Posts
from isogloss.read import ReadOptions, Source, check_outputs, read_posts


def convert(
    input: Source,
    *,
    output: StrPath | None = None,
    ledger: StrPath | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> pl.DataFrame:
    """Return the post table, and write it to `output` and the ledger to `ledger` if they are given.

    Nothing here is random: `seed` is taken because every command takes it.
    """
    with converted(input, output, ledger, **options) as posts:
        return posts.table.collect()


@contextmanager
def converted(
    source: Source, output: StrPath | None, ledger: StrPath | None, **options: Unpack[ReadOptions]
) -> Iterator[Posts]:
    """Write the outputs without holding the table in memory."""
    check_outputs(source, output, ledger)
    with ExitStack() as stack:
        ledger_file = stack.enter_context(staged_file(ledger)) if ledger else None
        write = stack.enter_context(table_output(output))
        collection = stack.enter_context(read_posts(source, allow_empty=True, **options))
        write(collection.posts.table)
        if ledger_file:
            account = collection.ledger.as_dict() | {"inputs": collection.inputs}
            ledger_file.write_text(json.dumps(account, indent=2) + "\n")
        yield collection.posts
