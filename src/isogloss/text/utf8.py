"""From a column of text to flat arrays and back, with no Python string in between."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.compiled import inlined, uncounted


def beyond_ascii(texts: pl.Series) -> pl.Series:
    """Whether each text has other characters: many times quicker to ask than any pattern."""
    return texts.str.len_bytes() != texts.str.len_chars()


def code_points(texts: pl.Series) -> NDArray[np.uint32]:
    """Return the characters of all the texts, end to end."""
    data = np.frombuffer(texts.str.join().cast(pl.Binary).item(), np.uint8)
    codes = np.empty(len(data), np.uint32)
    return codes[: _decode(data, codes)]


def strings(codes: NDArray[np.uint32], starts: NDArray[Any], ends: NDArray[Any]) -> pl.Series:
    """Return the text of each span of code points."""
    starts, ends = starts.astype(np.int64), ends.astype(np.int64)
    data, offsets = (
        np.empty(4 * (ends - starts).sum(), np.uint8),
        np.zeros(len(starts) + 1, np.int64),
    )
    _encode(codes, starts, ends, data, offsets)
    return pieces(data[: offsets[-1]], offsets[:-1], np.diff(offsets))


def pieces(
    data: NDArray[np.uint8], starts: NDArray[np.int64], sizes: NDArray[np.int64]
) -> pl.Series:
    """Cut bytes into strings. A negative start gives null, and a stray byte U+FFFD."""
    spans = pl.DataFrame({"start": starts, "size": sizes})
    whole, start = pl.lit(pl.Series([data.tobytes()])).first(), pl.col("start")
    raw = spans.select(whole.bin.slice(pl.when(start >= 0).then(start), pl.col("size"))).to_series()
    try:
        return raw.cast(pl.String)
    except pl.exceptions.ComputeError:
        return pl.Series([None if each is None else each.decode(errors="replace") for each in raw])


@inlined
def write_utf8(code: int, out: Any, size: int) -> int:
    """Write a character beyond ASCII at `size`, and return where it ends."""
    following = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    out[size] = (0xFF80 >> following) & 0xFF | code >> 6 * following
    for step in range(1, following + 1):
        out[size + step] = 0x80 | (code >> 6 * (following - step)) & 0x3F
    return size + following + 1


@uncounted
def _encode(codes: Any, starts: Any, ends: Any, out: Any, offsets: Any) -> None:
    for span in range(len(starts)):
        size = offsets[span]
        for at in range(starts[span], ends[span]):
            out[size] = codes[at]
            size = write_utf8(np.int64(codes[at]), out, size) if codes[at] >= 0x80 else size + 1
        offsets[span + 1] = size


@uncounted
def _decode(data: Any, codes: Any) -> int:
    """polars holds only valid UTF-8."""
    at = count = np.uint64(0)
    one = np.uint64(1)
    while at < np.uint64(len(data)):
        code = np.int64(data[at])
        at += one
        if code >= 0x80:
            following = 1 + (code >= 0xE0) + (code >= 0xF0)
            code &= 0x3F >> following
            for _ in range(following):
                code = code << 6 | data[at] & 0x3F
                at += one
        codes[count] = code
        count += one
    return int(count)
