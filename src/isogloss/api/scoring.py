"""What the commands that give a row for each post have in common."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

import polars as pl

from isogloss.output import StrPath, table_output
from isogloss.read import ReadOptions, Source, check_outputs, read_posts
from isogloss.read.spool import Spool
from isogloss.text.batches import map_tokens
from isogloss.text.tokens import Tokens


@contextmanager
def scored(
    source: Source,
    output: StrPath | None,
    score: Callable[[Tokens, pl.Series], pl.DataFrame],
    **options: Unpack[ReadOptions],
) -> Iterator[pl.LazyFrame]:
    """Write `id` and each post's scores to `output`, without holding the table in memory.

    `score` gets only the languages that the input gives: it has the tokens to tell the rest from.
    """

    def run(batch: pl.DataFrame, tokens: Tokens, _: int) -> pl.DataFrame:
        return batch.select("id").hstack(score(tokens, batch["lang"]))

    check_outputs(source, output)
    with table_output(output) as write, tempfile.TemporaryDirectory(prefix="isogloss-") as folder:
        spool = Spool(Path(folder, "scores"))
        with read_posts(source, language=False, dates=False, **options) as collection:
            for rows in map_tokens(run, collection.posts, ["id", "lang"], "Scoring"):
                spool.append(rows)
        write(spool.scan())
        yield spool.scan()
