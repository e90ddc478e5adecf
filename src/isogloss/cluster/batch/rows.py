"""A table of results on the executors, and the ways out for it."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import polars as pl
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from isogloss.addresses import is_address
from isogloss.cluster.batch.parts import Parts
from isogloss.cluster.batch.staging import partial_folder, stored_file
from isogloss.cluster.store import Store
from isogloss.errors import IsoglossError
from isogloss.output import StrPath, table_output
from isogloss.read.spool import Spool
from isogloss.scratch import temporary_folder

_TIMES = "spark.sql.parquet.outputTimestampType"


@dataclass(frozen=True)
class Rows:
    session: SparkSession
    frames: Parts[pl.DataFrame]  # in order
    empty: pl.DataFrame | None = None  # needed if there may be no part

    def each(self) -> Iterator[pl.DataFrame]:
        yield from [] if self.empty is None else [self.empty]
        yield from self.frames.each()

    def collect(self) -> pl.DataFrame:
        return pl.concat(self.each())

    def to_spark(self) -> DataFrame:
        empty = self.frames.map(pl.DataFrame.clear).first() if self.empty is None else self.empty
        schema = from_arrow_schema(_arrow(empty).schema)
        wanted = to_arrow_schema(schema, timezone="UTC")

        def unpack(batches: Iterable[Any]) -> Iterator[Any]:
            for batch in batches:
                for part in batch["part"].to_pylist():
                    yield from _arrow(pickle.loads(part)).cast(wanted).to_batches(10_000)

        parts = self.frames.packed().map(lambda part: (part,))
        return self.session.createDataFrame(parts, "part binary").mapInArrow(unpack, schema)


def _arrow(frame: pl.DataFrame) -> Any:
    plain = frame.cast({pl.selectors.enum() | pl.selectors.categorical(): pl.String})
    return plain.to_arrow(compat_level=pl.CompatLevel.oldest())


@contextmanager
def zoned_times(session: SparkSession) -> Iterator[None]:
    """By default Spark's Parquet has an old form that others take for a time with no zone."""
    before = session.conf.get(_TIMES)
    session.conf.set(_TIMES, "TIMESTAMP_MICROS")
    try:
        yield
    finally:
        session.conf.set(_TIMES, str(before))


@contextmanager
def rows_output(store: Store, path: StrPath | None) -> Iterator[Callable[[Rows], None]]:
    """As `table_output`. The executors write Parquet at an address, as a folder of parts. Anything
    else is one file, which passes through the driver a part at a time."""
    if path is None:
        yield lambda _: None
    elif is_address(path) and path.rstrip("/").lower().endswith(".parquet"):
        with _parquet_folder(store, path.rstrip("/")) as write_parts:
            yield write_parts
    else:
        with stored_file(store, path) as file, table_output(file) as write:
            yield lambda rows: _through_driver(rows, write)


def _through_driver(rows: Rows, write: Callable[[pl.LazyFrame], None]) -> None:
    with temporary_folder() as folder:
        spool = Spool(folder / "rows")
        for frame in rows.each():
            spool.append(frame)
        write(spool.scan())


@contextmanager
def _parquet_folder(store: Store, address: str) -> Iterator[Callable[[Rows], None]]:
    held = store.names(address) if store.is_folder(address) else []
    if other := [name for name in held if not name.startswith(("part-", "."))]:
        raise IsoglossError(
            f"{address}: is a folder that holds {other[0]}, which would be lost. Write elsewhere."
        )
    with partial_folder(store, address.rpartition("/")[0] + "/") as partial:
        target = f"{partial}/{PurePosixPath(address).name}"

        def write(rows: Rows) -> None:
            with zoned_times(rows.session):
                rows.to_spark().write.parquet(target)
            # The rename says that it is whole, and readers trip over Hadoop's markers.
            for name in store.names(target):
                if not name.startswith("part-"):
                    store.delete(f"{target}/{name}")

        yield write
