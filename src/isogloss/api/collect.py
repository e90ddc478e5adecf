"""`isogloss.collect`: posts from a live service or from files, into Kafka or rotating files."""

import threading
from inspect import signature
from math import inf
from pathlib import Path
from typing import Any, Unpack

from isogloss.addresses import is_address
from isogloss.api.by_task import refuse
from isogloss.cluster.collect.delivery import Output, Quota
from isogloss.cluster.collect.files import Files
from isogloss.cluster.collect.live import Cursor, follow
from isogloss.cluster.collect.replay import replay
from isogloss.cluster.collect.topic import TopicWriter
from isogloss.cluster.kafka import Topic, is_topic
from isogloss.errors import IsoglossError
from isogloss.methods import Settings, load_method
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source, check_outputs, read_posts
from isogloss.read.options import check_options

SERVICES = {
    "x": "isogloss.cluster.collect.x:X",
    "bluesky": "isogloss.cluster.collect.bluesky:Bluesky",
}


def collect(
    input: Source,
    *,
    output: StrPath,
    limit: int | None = None,
    duration: float | None = None,
    url: str | None = None,
    cursor: StrPath | None = None,
    backfill: bool = False,
    rate: float | None = None,
    rotate_minutes: float | None = None,
    rotate_posts: int | None = None,
    kafka_setting: Settings = None,
    kafka_config: StrPath | None = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> dict[str, int]:
    """Write posts to `output`, a folder or kafka://HOST:PORT/TOPIC, and return their counts.

    `input` is "x", "bluesky", or files to replay. A service is followed for `limit` posts, for
    `duration` seconds, or until Ctrl-C. Nothing here is random: every command takes `seed`.
    """
    rotation = _given(rotate_minutes=rotate_minutes, rotate_posts=rotate_posts)
    _check_positive(_given(limit=limit, duration=duration, rate=rate) | rotation)
    name, quota, stop = _service_name(input), Quota(limit, duration), threading.Event()
    live = _given(url=url, backfill=backfill or None)
    if is_topic(output):
        refuse(set(rotation), "to a Kafka topic")
        topic = Topic.at(str(output), kafka_setting, kafka_config)
        writer: Output = TopicWriter(topic, stop)
        stem = Path(f"{topic.name}.{name}")
    else:
        refuse(set(_given(kafka_setting=kafka_setting, kafka_config=kafka_config)), "to a folder")
        writer = Files(_folder(output), name or "replay", **rotation)
        stem = _folder(output) / f".{name}"
    if name is None:
        refuse(set(live | _given(cursor=cursor)), "to replayed files")
        # Quick checks first: opening makes the topic or folder, and reading may take long.
        check_options(options)
        check_outputs(input)
        with writer.opened(), read_posts(input, **options) as collection:
            replay(collection.posts, writer, quota, rate)
        return {"posts": quota.sent}
    kind = load_method(name, SERVICES)
    unused = _given(rate=rate, **options).keys() - {"keyword"}
    refuse(unused | (live.keys() - signature(kind).parameters.keys()), f"to {name}")
    service = kind(list(check_options(options).keyword), **live)
    with writer.opened():
        saved = Cursor(Path(cursor or f"{stem}-cursor.json").expanduser(), name)
        return follow(service, writer, saved, quota, stop, Path(f"{stem}-undelivered"))


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _check_positive(numbers: dict[str, Any]) -> None:
    for name, value in numbers.items():
        if not 0 < value < inf:
            raise IsoglossError(f"--{name.replace('_', '-')} {value}: give a number above 0.")


def _service_name(source: Source) -> str | None:
    sources = source if isinstance(source, list | tuple) else [source]
    names = [s.lower() for s in sources if isinstance(s, str) and s.lower() in SERVICES]
    if names and len(sources) > 1:
        raise IsoglossError(
            f"{names[0]}: a service is collected alone. Give keywords with --keyword, and a file "
            f"of that name as ./{names[0]}."
        )
    return names[0] if names else None


def _folder(output: StrPath) -> Path:
    is_file = Path(output).suffix.lower() in (".jsonl", ".json", ".csv", ".parquet")
    if is_address(output) or is_file or output == "-":
        raise IsoglossError(
            f"-o {str(output).rpartition('@')[2]}: give a folder on this machine, or a topic as "
            "kafka://HOST:PORT/TOPIC."
        )
    return Path(output).expanduser()
