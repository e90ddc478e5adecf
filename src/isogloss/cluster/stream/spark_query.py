"""The Structured Streaming query, on Spark's own Kafka connector."""

import json
import threading
import uuid
from collections.abc import Callable

import pyspark
from py4j.protocol import Py4JError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame, SparkSession

from isogloss.cluster.stream.messages import BATCH_MESSAGES
from isogloss.cluster.stream.position import Offsets
from isogloss.cluster.stream.run import Run
from isogloss.cluster.stream.source import OffsetsGone, Unreachable
from isogloss.errors import IsoglossError

CONNECTOR = f"org.apache.spark:spark-sql-kafka-0-10_2.13:{pyspark.__version__}"
_CHECKPOINTS = "state/spark"


def follow_topic(
    session: SparkSession, run: Run, folder: str, take: Callable[[DataFrame, Offsets], None]
) -> None:
    """Give `take` each batch's messages, and the offsets after them."""
    shelf, topic = run.journal.shelf, run.source.topic
    checkpoint, busy, faults = f"{_CHECKPOINTS}/{uuid.uuid4().hex}", threading.Lock(), []
    stopping, ended, begun = threading.Event(), threading.Event(), run.journal.position.number

    def take_batch(messages: DataFrame, number: int) -> None:
        with busy:
            try:
                # Transactions' markers take up offsets too, so only Spark's log has the end.
                line = shelf.read(f"{checkpoint}/offsets/{number}").decode().splitlines()[-1]
                ends = json.loads(line[line.index("{") :])[topic.name]
                offsets = {int(partition): end for partition, end in ends.items()}
                if offsets != run.journal.position.offsets and not stopping.is_set():
                    take(messages, offsets)
            except Exception as error:
                faults.append(error)
                raise

    shelf.remove(_CHECKPOINTS)
    writer = _messages(session, run).writeStream.foreachBatch(take_batch)
    writer = writer.option("checkpointLocation", f"{folder}/{checkpoint}")
    if run.pace.stop_at_end:
        query = writer.trigger(availableNow=True).start()
    else:
        query = writer.trigger(
            processingTime=f"{round(run.pace.interval * 1000)} milliseconds"
        ).start()

    def watch() -> None:
        try:
            query.awaitTermination()
        except (Py4JError, PySparkException) as error:
            faults.append(error)
        finally:
            ended.set()

    # This thread waits in Python, since Ctrl-C in a call to Java would break the connection.
    threading.Thread(target=watch, daemon=True).start()
    try:
        while not ended.wait(0.2):
            pass
    finally:
        stopping.set()
        _await_batch(busy, query.stop)
        query.stop()
        shelf.remove(_CHECKPOINTS)
    if faults:
        if isinstance(faults[0], Py4JError | PySparkException):
            _blame_brokers(run, faults[0], has_worked=run.journal.position.number > begun)
        raise faults[0]


def _await_batch(busy: threading.Lock, stop: Callable[[], None]) -> None:
    """A second Ctrl-C must not pass for a clean stop. That would clear away the draft that the
    batch is still writing, which would then commit its offsets without its rows."""
    try:
        with busy:
            pass
    except KeyboardInterrupt:
        threading.Thread(target=stop, daemon=True).start()
        raise IsoglossError("stopped in a batch. Run the same command to go on.") from None


def _blame_brokers(run: Run, cause: Exception, *, has_worked: bool) -> None:
    """Spark gives up where the light engine waits, or skips what retention has removed."""
    offsets = run.journal.position.offsets
    for partition, (first, end) in run.source.spans().items():
        if not first <= offsets.get(partition, 0) <= end:
            raise OffsetsGone
    if has_worked and "TimeoutException" in str(cause):
        raise Unreachable("timed out")


def _messages(session: SparkSession, run: Run) -> DataFrame:
    topic = run.source.topic
    options = topic.spark_options() | {
        "subscribe": topic.name,
        "startingOffsets": json.dumps({topic.name: run.journal.position.offsets}),
        "maxOffsetsPerTrigger": str(BATCH_MESSAGES * session.sparkContext.defaultParallelism),
        "minPartitions": str(session.sparkContext.defaultParallelism),
        "failOnDataLoss": "true",
        "kafka.isolation.level": "read_committed",
    }
    if group := options.pop("kafka.group.id", None):
        options["groupIdPrefix"] = group
    try:
        table = session.readStream.format("kafka").options(**options).load()
    except AnalysisException as error:
        if "Failed to find data source" not in str(error):
            raise
        raise IsoglossError(
            "--spark: Spark has no Kafka connector. Add it to spark.jars.packages, or set "
            f"PYSPARK_SUBMIT_ARGS='--packages {CONNECTOR} pyspark-shell'."
        ) from None
    return table.select("partition", "offset", "value")
