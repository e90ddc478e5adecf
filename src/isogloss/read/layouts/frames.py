"""Typed tables: Parquet files, and polars and pandas frames."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from isogloss.posts import BATCH_POSTS
from isogloss.read.cells import LINE, NESTED
from isogloss.read.files.stream import Stream
from isogloss.read.layouts.header import Wanted
from isogloss.read.limits import UnreadableError

_DEEPEST_FIELD = 3


def parquet_records(stream: Stream, wanted: Wanted) -> Iterator[pl.DataFrame]:
    with stream.seekable_file() as file:
        try:
            yield from frame_records(pl.scan_parquet(file), wanted)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise UnreadableError(
                "this Parquet file is cut off or damaged. Export or copy it again."
            ) from error


def frame_records(frame: pl.LazyFrame, wanted: Wanted) -> Iterator[pl.DataFrame]:
    """Yield the rows as cells. LINE is the row's number, from 1."""
    columns = [
        leaf
        for position, (name, dtype) in enumerate(frame.collect_schema().items())
        for leaf in _leaves(name, pl.nth(position), dtype)
    ]
    positions = wanted.choose([name for name, _ in columns])
    cells = frame.select(columns[at][1].alias(name) for name, at in positions.items())
    numbered = cells.with_row_index(LINE, 1).cast({LINE: pl.Int64})
    yield from numbered.collect_batches(chunk_size=BATCH_POSTS)


def from_pandas(frame: Any) -> pl.LazyFrame:
    """Convert column by column, since pandas allows mixed types and polars' way needs pyarrow."""
    if any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns: dict[str, pl.Series] = {}
    for name, column in frame.items():
        values = column.astype(object).where(column.notna(), None).tolist()
        typed = column.dtype.kind != "O"
        columns |= {str(name): pl.Series(values)} if typed else object_cells(str(name), values)
    return pl.LazyFrame(columns)


def object_cells(name: str, values: Sequence[Any]) -> dict[str, pl.Series]:
    """Python values as a column of cells, and any dicts' members as columns of their own."""
    texts = [v if v is None or isinstance(v, str) else _object_text(v) for v in values]
    columns = {name: pl.Series(texts, dtype=pl.String)}
    if name.count(".") < _DEEPEST_FIELD:
        for member in dict.fromkeys(m for v in values if isinstance(v, dict) for m in v):
            members = [v.get(member) if isinstance(v, dict) else None for v in values]
            columns |= object_cells(f"{name}.{member}", members)
    return columns


def _object_text(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return NESTED
    return (
        NESTED + json.dumps(value, default=str) if isinstance(value, list | tuple) else str(value)
    )


def _leaves(name: str, column: pl.Expr, dtype: Any) -> Iterator[tuple[str, pl.Expr]]:
    if isinstance(dtype, pl.Struct):
        yield name, pl.when(column.is_not_null()).then(pl.lit(NESTED))
        for field in dtype.fields:
            yield from _leaves(f"{name}.{field.name}", column.struct[field.name], field.dtype)
    else:
        yield name, _as_text(column, dtype).fill_null("")


def _as_text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype.is_nested():
        wrapped = pl.struct(v=column).struct.json_encode()
        return pl.when(column.is_not_null()).then(NESTED + wrapped.str.slice(5).str.head(-1))
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        return column.dt.convert_time_zone("UTC").dt.to_string("%FT%T%.fZ")
    if dtype.is_temporal():
        return column.dt.to_string()
    if dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)
