"""What `train` and `evaluate` do for Spark, so that each task's own function need not know."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

from isogloss.addresses import is_address
from isogloss.api.engine import engine_for, spark_of
from isogloss.cluster.session import Spark
from isogloss.errors import IsoglossError
from isogloss.model_folder import CARD, SETTINGS
from isogloss.output import StrPath

_SMALL_INPUTS = ("model", "labels", "regions")


class Local(NamedTuple):
    """A command's arguments, in forms that code for one machine can take."""

    input: Any
    output: Any
    own: Mapping[str, Any]


@contextmanager
def made_local(
    spark: "Spark | None", given: Local, task: str, seed: int, files: Collection[str]
) -> Iterator[Local]:
    """`files` are the names that the command writes in its output folder."""
    if spark_of(spark, given.input) is None:
        yield given
        return
    with engine_for(spark, given.input) as engine:
        from isogloss.cluster.training.source import SparkSource

        output = given.output
        for source in (given.input, given.own.get("labels")):
            engine.check_outputs(source, *(f"{output}/{name}" for name in files if output))
        if is_address(output):
            output = engine.folder(output, _replaced(engine, output, files))
        fetched = {
            name: engine.fetch(given.own[name]) for name in _SMALL_INPUTS if name in given.own
        }
        source = SparkSource(cast(Any, engine), given.input, task, seed)
        yield Local(source, output, {**given.own, **fetched})


def _replaced(engine: Any, output: StrPath, files: Collection[str]) -> Collection[str]:
    """The files of an earlier run at an address, which must not stay beside the new ones."""
    from isogloss.cluster.store import Store
    from isogloss.compare.evaluation import replaced_files

    store = Store(engine.session)

    def exists(name: str) -> bool:
        return store.exists(f"{output}/{name}")

    if CARD not in files:
        return replaced_files(exists)
    if exists(CARD) and not exists(SETTINGS):
        raise IsoglossError(
            f"{output}: has a {CARD} that is not a model's. Choose another with -o."
        )
    return files
