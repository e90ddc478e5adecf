"""Where a command's work is done: in this process, or on Spark."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import polars as pl

from isogloss import read as reading
from isogloss.cluster.session import Spark, connect
from isogloss.errors import warn
from isogloss.output import StrPath, staged_file, staged_folder, table_output
from isogloss.posts import Posts
from isogloss.read.spool import Spool
from isogloss.scratch import temporary_folder

if TYPE_CHECKING:
    from isogloss.analysis import Analysis, Plan
    from isogloss.places.atlas import Atlas
    from isogloss.tasks.locate import Locating
    from isogloss.tasks.locate.asking import Asking

T = TypeVar("T")


class Table(Protocol):
    """Rows that may be larger than memory."""

    def collect(self) -> pl.DataFrame: ...


class Engine(Protocol):
    """What it opens stays open, and its outputs take their places, until its block ends. Each
    engine has its own kinds of collection and table."""

    def fetch(self, path: T) -> T | Path:
        """Return a local copy of a model or a small file, if it is not local."""

    def check_outputs(self, source: object, *outputs: StrPath | None) -> None: ...
    def folder(self, output: StrPath, replaces: Collection[str] = ()) -> Path: ...
    def file(self, output: StrPath) -> Path: ...
    def table_output(self, output: StrPath | None) -> Callable[[Any], None]: ...
    def read(self, source: Any, **options: Any) -> reading.Account: ...
    def posts(self, collection: Any) -> Table: ...
    def map_posts(
        self, collection: Any, function: Callable[[Posts], Iterator[pl.DataFrame]]
    ) -> Table: ...
    def locating(self, atlas: "Atlas", **options: Any) -> "Locating": ...
    def locate(self, collection: Any, locating: "Locating", asking: "Asking") -> Table: ...
    def analyze(self, collection: Any, plan: "Plan") -> "Analysis": ...


def spark_of(spark: "Spark | None", source: Any) -> "Spark | None":
    """A Spark DataFrame brings its own session."""
    return source.sparkSession if spark is None and hasattr(type(source), "sparkSession") else spark


@contextmanager
def engine_for(spark: "Spark | None", source: object) -> Iterator[Engine]:
    spark = spark_of(spark, source)
    if spark is None:
        with ExitStack() as stack:
            yield _Local(stack)
        return
    session = connect(spark)
    from isogloss.cluster.batch.engine import spark_engine

    with spark_engine(session) as engine:
        yield engine


class _Local:
    def __init__(self, stack: ExitStack) -> None:
        self._enter = stack.enter_context

    def fetch(self, path: T) -> T:
        return path

    def check_outputs(self, source: object, *outputs: StrPath | None) -> None:
        reading.check_outputs(source, *outputs)

    def folder(self, output: StrPath, replaces: Collection[str] = ()) -> Path:
        return self._enter(staged_folder(output, replaces))

    def file(self, output: StrPath) -> Path:
        return self._enter(staged_file(output))

    def table_output(self, output: StrPath | None) -> Callable[[pl.LazyFrame], None]:
        return self._enter(table_output(output))

    def read(self, source: reading.Source, **options: Any) -> reading.Collection:
        return self._enter(reading.read_posts(source, **options))

    def posts(self, collection: reading.Collection) -> pl.LazyFrame:
        return collection.posts.table

    def map_posts(
        self, collection: reading.Collection, function: Callable[[Posts], Iterator[pl.DataFrame]]
    ) -> pl.LazyFrame:
        spool = Spool(self._enter(temporary_folder()) / "rows")
        for rows in function(collection.posts):
            spool.append(rows)
        return spool.scan()

    def locating(self, atlas: "Atlas", **options: Any) -> "Locating":
        from isogloss.tasks.locate import Locating

        return Locating(atlas, **options)

    def locate(
        self, collection: reading.Collection, locating: "Locating", asking: "Asking"
    ) -> pl.LazyFrame:
        from isogloss.tasks.locate import UNTRAINED

        located = locating.fit(locating.evidence(collection.posts, asking.unit))
        if not located.locator.trained:
            warn(UNTRAINED)
        return asking.table(located, located.answers()).lazy()

    def analyze(self, collection: reading.Collection, plan: "Plan") -> "Analysis":
        from isogloss.analysis import run_analysis

        return run_analysis(collection, plan)
