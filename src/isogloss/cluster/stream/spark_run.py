"""A run on Spark: its session, its models and its output folder, any of them at an address."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from isogloss.addresses import is_address
from isogloss.cluster.kafka import Topic
from isogloss.cluster.kafka_settings import without_secrets
from isogloss.cluster.session import Spark, connect, spark_faults
from isogloss.cluster.store import Store
from isogloss.cluster.stream.driving import drive
from isogloss.cluster.stream.rules import Choices, Rules
from isogloss.cluster.stream.run import Pace
from isogloss.cluster.stream.shelf import LocalShelf, Shelf
from isogloss.cluster.stream.source import Source
from isogloss.errors import IsoglossError
from isogloss.output import local_path


def drive_on_spark(
    spark: Spark, source: Source, target: Topic | None, output: str, choices: Choices, pace: Pace
) -> dict[str, Any]:
    session = connect(spark)
    # These need pyspark, whose absence `connect` has explained.
    from isogloss.cluster.batch.rows import zoned_times
    from isogloss.cluster.stream.hadoop_shelf import HadoopShelf
    from isogloss.cluster.stream.on_spark import OnSpark

    try:
        with spark_faults(), zoned_times(session), ExitStack() as stack:
            files = {
                option: stack.enter_context(Store(session).fetched(at)) if is_address(at) else at
                for option, at in choices.files.items()
            }
            rules = Rules(replace(choices, files=files))
            shelf: Shelf = (
                HadoopShelf(session, output)
                if is_address(output)
                else LocalShelf(local_path(output))
            )
            return drive(
                source,
                target,
                shelf,
                rules,
                pace,
                lambda run, _: OnSpark(run, session, output, target),
            )
    except IsoglossError as error:
        raise IsoglossError(without_secrets(str(error), source.topic.settings)) from None
