"""The pass over the input: records become typed posts, or entries in the ledger."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import polars as pl

from isogloss.parallel import map_batches
from isogloss.read.cells import FILE, LINE
from isogloss.read.clean import clean, post_key
from isogloss.read.dispatch import FORMAT, ROW, Dispatcher
from isogloss.read.file_habits import count_signs
from isogloss.read.formats.format import DELETES, OUTCOME, REASON
from isogloss.read.ledger import KEPT, Ledger
from isogloss.read.options import Settings
from isogloss.read.records import Records, Source
from isogloss.read.spool import Spool


class _Batch(NamedTuple):
    posts: pl.DataFrame
    others: pl.DataFrame
    signs: pl.DataFrame
    formats: pl.DataFrame
    keys: list[str]


class FirstPass:
    def __init__(self, source: Source, settings: Settings, folder: Path) -> None:
        self._settings = settings
        self.dispatcher = Dispatcher(settings)
        self._records = Records(source, self.dispatcher.wanted, settings.encoding)
        self.files = self._records.files
        self.ledger = Ledger(self.files)
        self.posts = Spool(folder / "read")
        self.signs: list[pl.DataFrame] = []
        self.deleted = pl.Series(dtype=pl.UInt64)
        self.formats: dict[int, Counter[str]] = defaultdict(Counter)  # records, by file and format
        self.keys: set[str] = set()
        self.has_authors = False

    def run(self) -> None:
        for batch in map_batches(self._read_batch, self._records):
            self.posts.append(batch.posts.with_columns(pl.col(ROW) + self.ledger.read))
            self.ledger.enter(batch.others)
            self.deleted.append(batch.others[DELETES].drop_nulls())
            self.signs.append(batch.signs)
            self.keys.update(batch.keys)
            # `convert` writes a post's id as its author where there is none.
            named = pl.coalesce("author", "handle")
            self.has_authors |= batch.posts.select(
                (
                    named.is_not_null()
                    & named.ne_missing(pl.when(pl.col(FORMAT) == "isogloss").then("id"))
                ).any()
            ).item()
            for file, name, count in batch.formats.iter_rows():
                self.formats[file][name] += count
                self.ledger.read += count

    def _read_batch(self, records: pl.DataFrame) -> _Batch:
        records = self.dispatcher.unwrap(records)
        fields = self.dispatcher.fields(records)
        if self._settings.every_row:
            fields = fields.with_columns(pl.col(OUTCOME).replace("rejected", KEPT))
        others = fields.filter(pl.col(OUTCOME).is_not_null()).select(
            FILE,
            LINE,
            OUTCOME,
            REASON,
            post_key(pl.col("platform"), pl.col(DELETES)).alias(DELETES),
        )
        posts = fields.filter(pl.col(OUTCOME).fill_null(KEPT) == KEPT).drop(
            OUTCOME, REASON, DELETES
        )
        posts = clean(posts, self._settings)
        return _Batch(
            posts.drop("created_at"),
            others,
            count_signs(posts),
            fields.group_by(FILE, FORMAT, maintain_order=True).len(),
            records.columns,
        )
