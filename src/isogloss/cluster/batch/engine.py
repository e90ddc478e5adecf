"""The engine that runs the commands on Spark."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
from pyspark.sql import SparkSession

from isogloss.addresses import is_address
from isogloss.cluster.batch.reading import SpreadCollection, read_on_spark, stored_files
from isogloss.cluster.batch.rows import Rows, rows_output
from isogloss.cluster.batch.staging import stored_file, stored_folder
from isogloss.cluster.session import spark_faults
from isogloss.cluster.store import Store
from isogloss.cluster.training import training_on
from isogloss.errors import IsoglossError
from isogloss.output import StrPath, staged_file
from isogloss.posts import POST_SCHEMA, Posts
from isogloss.read.dispatch import ROW
from isogloss.read.files.paths import check_spared

if TYPE_CHECKING:
    from isogloss.analysis import Analysis, Plan
    from isogloss.places.atlas import Atlas
    from isogloss.tasks.locate import Locating
    from isogloss.tasks.locate.asking import Asking


@contextmanager
def spark_engine(session: SparkSession) -> Iterator["SparkEngine"]:
    with spark_faults(), training_on(session), ExitStack() as stack:
        engine = SparkEngine(session, stack)
        try:
            yield engine
        except IsoglossError as error:
            # A message about a local copy must name what the user gave.
            for copy, address in engine.copies.items():
                error.args = (str(error).replace(str(copy), address),)
            raise


class SparkEngine:
    def __init__(self, session: SparkSession, stack: ExitStack) -> None:
        self.session, self._store, self._enter = session, Store(session), stack.enter_context
        self.copies: dict[Path, str] = {}

    def fetch(self, path: Any) -> Any:
        if isinstance(path, list | tuple) and any(map(is_address, path)):
            return [self.fetch(each) for each in path]
        if not is_address(path):
            return path
        copy = self._enter(self._store.fetched(path))
        self.copies[copy] = path
        return copy

    def check_outputs(self, source: object, *outputs: StrPath | None) -> None:
        inputs = [self._store.key(file.address) for file in stored_files(self._store, source)]
        written: set[str] = set()
        for output in (output for output in outputs if output is not None and output != "-"):
            key = self._store.key(output)
            if key in written:
                raise IsoglossError(f"{output}: is named for two outputs. Give each its own file.")
            if any(f"{file}/".startswith(f"{key}/") for file in inputs):
                raise IsoglossError(
                    f"{output}: is also an input, and would be lost. Write elsewhere."
                )
            written.add(key)
        # On this machine, a link gives one file several names.
        check_spared(_local(inputs), _local(written))

    def folder(self, output: StrPath, replaces: Collection[str] = ()) -> Path:
        return self._enter(stored_folder(self._store, output, replaces))

    def file(self, output: StrPath) -> Path:
        return self._enter(staged_file(self._enter(stored_file(self._store, output))))

    def table_output(self, output: StrPath | None) -> Callable[[Rows], None]:
        return self._enter(rows_output(self._store, output))

    def read(self, source: Any, **options: Any) -> SpreadCollection:
        return read_on_spark(self.session, source, **options)

    def posts(self, collection: SpreadCollection) -> Rows:
        frames = collection.frames.map(lambda posts: posts.drop(ROW))
        return Rows(self.session, frames, POST_SCHEMA.to_frame())

    def map_posts(
        self, collection: SpreadCollection, function: Callable[[Posts], Iterator[pl.DataFrame]]
    ) -> Rows:
        posts = collection.frames.filter(len).map(Posts.of)
        return Rows(self.session, posts.map(lambda part: pl.concat(function(part))).kept())

    def locating(self, atlas: "Atlas", **options: Any) -> "Locating":
        from isogloss.cluster.batch.locating import check_method
        from isogloss.tasks.locate import Locating

        options |= {name: self.fetch(options.get(name)) for name in ("labels", "model")}
        method = options.get("method") or "fused"
        locating = Locating(atlas, **options)
        check_method(locating.method)
        if method == "fused" or locating.saved:
            return locating
        # A network reaches the executors in its saved form.
        options["shareable"] = True
        return Locating(atlas, **options)

    def locate(self, collection: SpreadCollection, locating: "Locating", asking: "Asking") -> Rows:
        from isogloss.cluster.batch.answering import locate

        return Rows(self.session, locate(collection, locating, asking))

    def analyze(self, collection: SpreadCollection, plan: "Plan") -> "Analysis":
        from isogloss.analysis import reported
        from isogloss.cluster.batch.analysing import survey

        return reported(collection, survey(collection, plan), plan)


def _local(keys: Collection[str]) -> list[Path]:
    return [Path(key) for key in keys if key.startswith("/")]
