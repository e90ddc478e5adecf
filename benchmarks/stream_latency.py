"""From a post's sending to its row's arrival at a reader, for stream_speed.py."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
from cluster.servers.kafka import Kafka
from confluent_kafka import Consumer, Producer, TopicPartition

PARTITIONS = 4
PACED_SECONDS = 20

Arrived = Callable[[], list[tuple[int, int]]]  # the partitions and offsets of the newest rows


def from_topic(kafka: Kafka, topic: str) -> Arrived:
    settings = {"bootstrap.servers": kafka.servers, "group.id": "latency"}
    consumer = Consumer(settings | {"isolation.level": "read_committed", "fetch.wait.max.ms": 20})
    consumer.assign([TopicPartition(topic, 0, 0)])

    def arrived() -> list[tuple[int, int]]:
        rows = (json.loads(message.value()) for message in consumer.consume(20_000, 0))
        return [(row["partition"], row["offset"]) for row in rows]

    return arrived


def from_folder(folder: Path) -> Arrived:
    seen: set[Path] = set()

    def arrived() -> list[tuple[int, int]]:
        new = sorted(set(folder.glob("*.parquet")) - seen)
        seen.update(new)
        return pl.read_parquet(new, columns=["partition", "offset"]).rows() if new else []

    return arrived


def latencies(
    kafka: Kafka, topic: str, values: Iterator[bytes], rate: int, models: list[object], out: Path
) -> list[float]:
    """Let the stream catch up with the topic, and then send at a steady rate. Return the median
    and the 99th percentile, in seconds. `out`'s name says where the rows go."""
    command = ["stream", kafka.address(topic), "-o", out, "--interval", 1, *models]
    if "topic" in out.name:
        command += ["--to-topic", target := kafka.new_topic(1)]
    arrived = from_topic(kafka, target) if "topic" in out.name else from_folder(out / "posts")
    backlog, posts = len(kafka.messages(topic)), rate * PACED_SECONDS
    producer = Producer({"bootstrap.servers": kafka.servers})
    sent: list[float] = []
    waits: list[float] = []
    with subprocess.Popen([sys.executable, "-m", "isogloss", *map(str, command)]) as process:
        try:
            left = backlog
            while left and process.poll() is None:
                left -= len(arrived())
                time.sleep(0.05)
            time.sleep(5)  # for the periods that the backlog closes
            start = time.perf_counter()
            while len(waits) < posts and process.poll() is None:
                due = min(posts, int((time.perf_counter() - start) * rate))
                for value in islice(values, due - len(sent)):
                    producer.produce(topic, value, partition=(backlog + len(sent)) % PARTITIONS)
                    sent.append(time.perf_counter())
                assert len(sent) == due, "too few posts for this rate"
                producer.poll(0)
                rows, now = arrived(), time.perf_counter()
                waits += [now - sent[at * PARTITIONS + part - backlog] for part, at in rows]
                time.sleep(0.01)
        finally:
            process.terminate()
    producer.flush()
    assert len(waits) == posts
    return np.percentile(waits, [50, 99]).tolist()
