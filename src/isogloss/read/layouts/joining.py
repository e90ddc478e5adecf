"""Many small files read as one text, since each reading has a fixed cost."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from isogloss.read.cells import FAULT, FILE, LINE
from isogloss.read.files.stream import BLOCK_BYTES
from isogloss.read.limits import UnreadableError

SMALL_BYTES = BLOCK_BYTES // 16


class SmallText(NamedTuple):
    """A whole file. Those with the same `header` may be joined."""

    header: bytes  # a table's first line; JSON has none
    whole: bytes
    read: Callable[[bytes], Iterator[pl.DataFrame]]


class Waiting:
    """Files in a row that may be joined, each with its number."""

    def __init__(self) -> None:
        self._texts: list[tuple[int, SmallText]] = []
        self._bytes = 0

    def admits(self, text: SmallText | None) -> bool:
        if text is None or self._bytes + len(text.whole) > BLOCK_BYTES:
            return False
        return not self._texts or self._texts[0][1].header == text.header

    def add(self, number: int, text: SmallText) -> None:
        self._texts.append((number, text))
        self._bytes += len(text.whole)

    def take(self) -> list[tuple[int, SmallText]]:
        texts, self._texts, self._bytes = self._texts, [], 0
        return texts


def read_joined(numbered: Sequence[tuple[int, SmallText]]) -> pl.DataFrame | None:
    """Return the records, with each one's FILE and its LINE in that file.

    Return None at any fault, since a broken record may run on into the next file.
    """
    numbers, texts = zip(*numbered, strict=True)
    header, _, read = texts[0]
    bodies = [text.whole[len(header) :].removesuffix(b"\n") + b"\n" for text in texts]
    try:
        batches = list(read(header + b"".join(bodies)))
    except UnreadableError:
        return None
    if not batches or any(FAULT in batch.columns and batch[FAULT].count() for batch in batches):
        return None
    records: pl.DataFrame = pl.concat(batches, how="diagonal")
    lines, first = records[LINE].to_numpy(), 1 + bool(header)
    starts = np.cumsum([first, *(body.count(b"\n") for body in bodies[:-1])])
    # The first line must have been the header, and no quoted cell may span two files.
    if header and not (np.isin(starts, lines).all() and lines[0] == first):
        return None
    file = np.searchsorted(starts, lines, "right") - 1
    return records.with_columns(
        pl.Series(LINE, lines - starts[file] + first),
        pl.Series(FILE, np.take(numbers, file), pl.UInt32),
    )
