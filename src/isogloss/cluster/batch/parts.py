"""Python objects spread over the executors. Spark schedules, moves and stores them as bytes, so
the JVM never handles a row, and each part is worked on by the code that runs on one machine."""

import copyreg
import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, Generic, TypeVar

import polars as pl
from pyspark import RDD, StorageLevel
from pyspark.serializers import BatchedSerializer, CPickleSerializer

from isogloss.places.atlas import Atlas, load_atlas
from isogloss.stats.totals import Unsettled, Whole, added

T = TypeVar("T")
U = TypeVar("U")

# Every executor has the bundled atlas already.
copyreg.pickle(Atlas, lambda _: (load_atlas, ()))


def _unpacked(stored: Iterable[bytes]) -> Iterator[Any]:
    return map(pickle.loads, stored)


def _singly(rdd: Any) -> Any:
    """Unless two RDDs are in batches of one, zipping them passes both through Python again."""
    return rdd._reserialize(BatchedSerializer(CPickleSerializer(), 1))  # type: ignore[no-untyped-call]


class Parts(Generic[T]):
    """Nothing runs until a result is asked for, and then all the steps since `kept` run again."""

    def __init__(
        self, rdd: "RDD[Any]", read: Callable[[Iterable[Any]], Iterable[T]] = _unpacked
    ) -> None:
        self._rdd, self._read = rdd, read

    @property
    def size(self) -> int:
        return self._rdd.getNumPartitions()

    @property
    def cores(self) -> int:
        return self._rdd.context.defaultParallelism

    def flat_map(self, function: Callable[[T], Iterable[U]]) -> "Parts[U]":
        read = self._read
        return Parts(self._rdd, lambda stored: chain.from_iterable(map(function, read(stored))))

    def map(self, function: Callable[[T], U]) -> "Parts[U]":
        return self.flat_map(lambda part: [function(part)])

    def filter(self, wanted: Callable[[T], object]) -> "Parts[T]":
        return self.flat_map(lambda part: [part] if wanted(part) else [])

    def zip(self, other: "Parts[U]") -> "Parts[tuple[T, U]]":
        """Both must have been kept or delivered, with a part in the same partitions."""
        left, right = self._read, other._read
        return Parts(
            self._rdd.zip(other._rdd),
            lambda pairs: (p for a, b in pairs for p in zip(left([a]), right([b]), strict=True)),
        )

    def packed(self) -> "RDD[bytes]":
        read = self._read
        return self._rdd.mapPartitions(lambda stored: map(pickle.dumps, read(stored)))

    def kept(self) -> "Parts[T]":
        """Store the parts on the executors' disks. A lost one is made again from its inputs."""
        return Parts(_singly(self.packed()).persist(StorageLevel.DISK_ONLY))

    def release(self) -> None:
        """Free the disks of what was kept."""
        self._rdd.unpersist()

    def __add__(self, other: "Parts[T]") -> "Parts[T]":
        return Parts(self.packed().union(other.packed()))

    def delivered(self: "Parts[tuple[int, U]]", size: int) -> "Parts[list[U]]":
        """Move each value to the partition that it names. A part is then what one received."""
        read = self._read

        def send(sender: int, stored: Iterable[Any]) -> Iterator[Any]:
            for order, (to, value) in enumerate(read(stored)):
                yield int(to), (sender, order, pickle.dumps(value))

        def receive(letters: Iterable[Any]) -> list[list[bytes]]:
            # In the senders' order, so that a repeated task gives the same result.
            values = [value for *_, value in sorted(letter for _, letter in letters)]
            return [values] if values else []

        moved = self._rdd.mapPartitionsWithIndex(send).partitionBy(size, int)
        return Parts(
            _singly(moved.mapPartitions(receive)),
            lambda stored: (list(_unpacked(values)) for values in stored),
        )

    def total(self, count: Callable[[T], U], merge: Callable[[U, U], U] = added) -> U:
        """Merge the parts' counts on the executors, so that the driver sees only a few."""
        counts = self._rdd.mapPartitions(self.map(count)._read)
        return counts.treeReduce(merge)

    def each(self) -> Iterator[T]:
        """Bring the parts to the driver in order, a partition at a time."""
        return _unpacked(self.packed().toLocalIterator(prefetchPartitions=True))

    def collect(self) -> list[T]:
        return list(_unpacked(self.packed().collect()))

    def first(self) -> T:
        first: T = pickle.loads(self.packed().first())
        return first

    def settled(self, ask: Callable[[T, Whole], object]) -> dict[str, Any]:
        """Return the totals that `ask` wants of the whole, running it again after each."""
        totals: dict[str, Any] = {}

        def attempt(part: T) -> dict[str, Any]:
            try:
                ask(part, Whole(totals, part=True))
            except Unsettled as unsettled:
                return dict([unsettled.args])
            return {}

        while more := self.total(attempt):
            totals = totals | more
        return totals


def addressed(frame: pl.DataFrame, to: pl.Expr) -> Iterator[tuple[int, pl.DataFrame]]:
    """Divide a frame's rows by the partition that they go to, for `delivered`."""
    groups = frame.with_columns(_to=to).partition_by("_to", as_dict=True, include_key=False)
    return ((number, rows) for (number,), rows in groups.items())


def regrouped(parts: Parts[pl.DataFrame], to: pl.Expr, size: int) -> Parts[pl.DataFrame]:
    return parts.flat_map(lambda frame: addressed(frame, to)).delivered(size).map(pl.concat)


def by_key(parts: Parts[pl.DataFrame], key: str, size: int) -> Parts[pl.DataFrame]:
    """Bring together the rows that share a value of `key`."""
    return regrouped(parts, pl.col(key).hash() % size, size)
