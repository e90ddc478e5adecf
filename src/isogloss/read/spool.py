"""A table built batch by batch, which moves to disk when it grows large."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from isogloss.posts import BATCH_POSTS
from isogloss.read.limits import MIB

MEMORY_BYTES = 96 * MIB
_DRAINED_ROWS = 2 * BATCH_POSTS


class Spool:
    def __init__(self, stem: Path) -> None:
        self._stem = stem
        self._files: dict[Path, int] = {}  # with their rows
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
        return pl.scan_parquet([*self._files], glob=False)

    def drain(self) -> Iterator[pl.DataFrame]:
        """Yield the rows in order, freeing each part as it goes."""
        for file, height in self._files.items():
            # In pieces, since the work on one takes several times its memory.
            for start in range(0, height, _DRAINED_ROWS):
                yield pl.scan_parquet(file, glob=False).slice(start, _DRAINED_ROWS).collect()
            file.unlink()
        if self._held:
            held, self._held = pl.concat(self._held), []
            yield from held.iter_slices(_DRAINED_ROWS) if held.height else [held]

    def _spill(self) -> None:
        if self._held:
            file, held = (
                self._stem.with_suffix(f".{len(self._files)}.parquet"),
                pl.concat(self._held),
            )
            self._files[file] = held.height
            held.write_parquet(
                file, compression="uncompressed", statistics=False, row_group_size=BATCH_POSTS
            )
            self._held, self._held_bytes = [], 0
