"""Polars frames on the executors, from and to Spark's own readers and writers."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import polars as pl
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from isogloss.cluster.batch.parts import Parts
from isogloss.cluster.batch.rows import Rows
from isogloss.cluster.store import address_of, literal
from isogloss.cluster.stream.journal import Draft

T = TypeVar("T")


def as_parts(table: DataFrame, make: Callable[[Iterator[pl.DataFrame]], Iterable[T]]) -> Parts[T]:
    def pack(batches: Iterable[Any]) -> Iterator[Any]:
        import pyarrow as pa

        for made in make(map(pl.DataFrame, batches)):
            yield pa.record_batch({"part": pa.array([pickle.dumps(made)], pa.binary())})

    return Parts(table.mapInArrow(pack, "part binary").rdd.map(lambda row: bytes(row[0])))


def as_frames(table: DataFrame, schema: pl.Schema) -> Parts[pl.DataFrame]:
    return as_parts(table, lambda frames: (frame.cast(schema) for frame in frames))


@contextmanager
def kept(parts: Parts[T]) -> Iterator[Parts[T]]:
    """A stream runs for ever, so it cannot wait for the collector to free the executors' disks."""
    stored = parts.kept()
    try:
        yield stored
    finally:
        stored.release()


def total(parts: Parts[T], count: Callable[[T], Any]) -> Any:
    """As `Parts.total`, but None if there is no part."""
    try:
        return parts.total(count)
    except ValueError:
        return None


class Tables:
    """The Parquet files in one output folder."""

    def __init__(self, session: SparkSession, folder: str) -> None:
        self._session, self.folder = session, address_of(folder).rstrip("/")

    def read(self, names: list[str], schema: pl.Schema) -> DataFrame:
        arrow = schema.to_frame().to_arrow(compat_level=pl.CompatLevel.oldest())
        fields = from_arrow_schema(arrow.schema)
        if not names:
            return self._session.range(0, numPartitions=1).drop("id").to(fields)
        paths = [literal(f"{self.folder}/{name}") for name in names]
        return self._session.read.schema(fields).parquet(*paths).select(*schema)

    def joined(self, frames: Parts[pl.DataFrame], schema: pl.Schema) -> DataFrame:
        return Rows(self._session, frames, schema.to_frame()).to_spark()

    def write(self, draft: Draft, folder: str, table: DataFrame, *by: str) -> None:
        writer = table.write.mode("append").partitionBy(*by)
        writer.parquet(f"{self.folder}/{draft.folder}/{folder}")
