"""The pass over the input: records become typed posts, or entries in the ledger."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from isogloss.parallel import map_batches
from isogloss.read.cells import FILE, LINE
from isogloss.read.clean import clean, post_key
from isogloss.read.dispatch import FINISHED, FORMAT, NATIVE, ROW, Dispatcher
from isogloss.read.file_habits import count_signs
from isogloss.read.findings import Findings
from isogloss.read.formats.format import DELETES, OUTCOME, REASON
from isogloss.read.formats.post_table import POST_TABLE
from isogloss.read.ledger import KEPT
from isogloss.read.options import Settings
from isogloss.read.records import Records, Source
from isogloss.read.spool import Spool

# `convert` writes a post's id as its author where there is none.
_OWN_AUTHOR = (pl.col(FORMAT) == POST_TABLE.name) & pl.col("author").eq_missing(pl.col("id"))
_NAMES_AUTHOR = pl.coalesce("author", "handle").is_not_null() & ~_OWN_AUTHOR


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
        self.found = Findings(self._records.files)
        self.posts = Spool(folder / "read")
        self.deleted = pl.Series(dtype=pl.UInt64)

    def run(self) -> None:
        found = self.found
        for batch in map_batches(self._read_batch, self._records):
            self.posts.append(batch.posts.with_columns(pl.col(ROW) + found.ledger.read))
            self.deleted.append(batch.others[DELETES].drop_nulls())
            found.ledger.enter(batch.others)
            found.signs.append(batch.signs)
            found.keys.update(batch.keys)
            found.has_authors |= batch.posts.select(_NAMES_AUTHOR.any()).item()
            for file, name, count in batch.formats.iter_rows():
                found.formats[file][name] += count
                found.ledger.read += count

    def _read_batch(self, records: pl.DataFrame) -> _Batch:
        records = self.dispatcher.unwrap(records)
        fields = self.dispatcher.fields(records)
        if self._settings.every_row:
            fields = fields.with_columns(pl.col(OUTCOME).replace("rejected", KEPT))
        deletes = post_key(pl.col("platform"), pl.col(DELETES))
        others = fields.filter(pl.col(OUTCOME).is_not_null()).select(
            FILE, LINE, OUTCOME, REASON, deletes.alias(DELETES)
        )
        posts = fields.filter(pl.col(OUTCOME).fill_null(KEPT) == KEPT).drop(
            OUTCOME, REASON, DELETES
        )
        posts = clean(posts, self._settings)
        return _Batch(
            posts.drop("created_at", FINISHED, NATIVE),
            others,
            count_signs(posts),
            fields.group_by(FILE, FORMAT, maintain_order=True).len(),
            records.columns,
        )
