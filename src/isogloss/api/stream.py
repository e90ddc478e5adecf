"""`isogloss.stream`: a Kafka topic's posts, located and scored, and estimates as periods close."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import PurePath
from typing import Any, Unpack

from isogloss.api.by_task import refuse
from isogloss.cluster.kafka import Topic, is_topic
from isogloss.cluster.session import Spark
from isogloss.cluster.stream.driving import drive
from isogloss.cluster.stream.light import Light
from isogloss.cluster.stream.rules import Choices, Rules
from isogloss.cluster.stream.run import Pace
from isogloss.cluster.stream.shelf import LocalShelf
from isogloss.cluster.stream.source import opened
from isogloss.errors import IsoglossError
from isogloss.methods import Settings
from isogloss.output import StrPath, local_path
from isogloss.read import ReadOptions
from isogloss.tasks.locate.accuracy import DEFAULT_CONFIDENCE
from isogloss.tasks.topics.keyword_file import Keywords

_FILE_SECONDS, _TOPIC_SECONDS = 10, 1
_RANGES = {"interval": (0.01, 3600), "lateness": (0, 24 * 366), "remember": (100, 10**11)}


def stream(
    input: str,
    *,
    output: StrPath,
    to_topic: str | None = None,
    model: StrPath | None = None,
    sentiment_model: StrPath | None = None,
    dialect_model: StrPath | None = None,
    topic_model: StrPath | None = None,
    topic_keywords: Keywords | None = None,
    regions: StrPath | None = None,
    signals: str | Sequence[str] | None = None,
    min_confidence: float = DEFAULT_CONFIDENCE,
    level: str = "city",
    period: str = "week",
    lateness: float = 6.0,
    interval: float | None = None,
    remember: int = 400_000,
    from_end: bool = False,
    stop_at_end: bool = False,
    finish: bool = False,
    skip_lost: bool = False,
    kafka_setting: Settings = None,
    kafka_config: StrPath | None = None,
    spark: "Spark | None" = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> dict[str, Any]:
    """Follow `input`, kafka://HOST:PORT/TOPIC, until Ctrl-C or, if asked, its end.

    The folder `output` gets posts/, deleted/, dead/, report/, periods/ and the state from which
    the same call goes on. Return the counts of all its runs together.
    """
    refuse({n for n in ("min_posts", "encoding") if options.get(n) is not None}, "to a stream")
    if interval is None:
        interval = _TOPIC_SECONDS if to_topic else _FILE_SECONDS
    _check_ranges(interval=interval, lateness=lateness, remember=remember)
    _check_output(output)
    topic = Topic.at(str(input), kafka_setting, kafka_config)
    target = None if to_topic is None else _target(to_topic, topic)
    files = {"model": model, "sentiment_model": sentiment_model, "dialect_model": dialect_model}
    files |= {"topic_model": topic_model, "regions": regions}
    given = {n: f for n, f in {**files, "topic_keywords": topic_keywords}.items() if f is not None}
    reading = {name: value for name, value in options.items() if value is not None}
    choices = Choices(given, reading, signals, min_confidence, level, period, seed)
    waited, stops = timedelta(hours=lateness), stop_at_end or finish
    pace = Pace(interval, int(remember), waited, from_end, stops, finish, skip_lost)
    if spark is not None:
        from isogloss.cluster.stream.spark_run import drive_on_spark

        with opened(topic) as source:
            return drive_on_spark(spark, source, target, str(output), choices, pace)
    folder, rules = local_path(output), Rules(choices)
    with opened(topic) as source:
        shelf = LocalShelf(folder)
        return drive(source, target, shelf, rules, pace, lambda run, to: Light(run, folder, to))


def _check_ranges(**numbers: float) -> None:
    for name, value in numbers.items():
        least, most = _RANGES[name]
        if not least <= value <= most:
            raise IsoglossError(f"--{name} {value}: out of range. Give {least:,} to {most:,}.")


def _check_output(output: StrPath) -> None:
    if is_topic(output):
        raise IsoglossError(
            "-o: takes a folder, for the report and the stream's state. To send the rows to a "
            "topic, name that with --to-topic."
        )
    if output == "-" or PurePath(output).suffix.lower() in (".csv", ".jsonl", ".json"):
        raise IsoglossError(f"-o {output}: a stream writes many Parquet files. Give a folder.")


def _target(name: str, topic: Topic) -> Topic:
    address = name if is_topic(name) else f"kafka://{topic.servers}/{name}"
    target = Topic.at(address, topic.settings)
    if target.servers != topic.servers:
        raise IsoglossError(
            f"--to-topic {target}: is on other brokers than the input, and no transaction spans "
            "two clusters. Give the name of a topic on the same ones."
        )
    if target.name == topic.name:
        raise IsoglossError(f"--to-topic {target.name}: is the input. Name another topic.")
    return target
