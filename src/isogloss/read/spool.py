"""A table built batch by batch, which moves to disk when it grows large."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from isogloss.posts import BATCH_POSTS
from isogloss.read.limits import MIB

MEMORY_BYTES = 96 * MIB


class Spool:
    def __init__(self, stem: Path) -> None:
        self._stem = stem
        self._files: list[Path] = []
        self._held: list[pl.DataFrame] = []
        self._held_bytes = 0
        self.height = 0

    def append(self, batch: pl.DataFrame) -> None:
        self._held.append(batch)
        self._held_bytes += int(batch.estimated_size())
        self.height += batch.height
        if self._held_bytes > MEMORY_BYTES:
            self._spill()

    def scan(self) -> pl.LazyFrame:
        if not self._files:
            return pl.concat(self._held).lazy()
        self._spill()
        return pl.scan_parquet(self._files, glob=False)

    def drain(self) -> Iterator[pl.DataFrame]:
        """Yield the rows in order, freeing each part as it goes."""
        for file in self._files:
            yield pl.read_parquet(file, glob=False)
            file.unlink()
        if self._held:
            held, self._held = pl.concat(self._held), []
            yield held

    def _spill(self) -> None:
        if self._held:
            self._files.append(self._stem.with_suffix(f".{len(self._files)}.parquet"))
            pl.concat(self._held).write_parquet(
                self._files[-1],
                compression="uncompressed",
                statistics=False,
                row_group_size=BATCH_POSTS,
            )
            self._held, self._held_bytes = [], 0
