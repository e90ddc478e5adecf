"""Messages into a Kafka topic, each author's in one partition and in order."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from isogloss.cluster.kafka import Topic

PARTING_SECONDS = 10.0  # how long a collector that was told to stop waits for the broker
_ADVICE = "Check the broker."


class TopicWriter:
    def __init__(self, topic: Topic, stop: threading.Event) -> None:
        self._topic, self._stop = topic, stop
        self._faults: list[Any] = []

    @contextmanager
    def opened(self) -> Iterator[None]:
        self._topic.partitions(create=True)
        self._producer = self._topic.producer(
            {
                "enable.idempotence": True,
                "delivery.report.only.error": True,
                "on_delivery": lambda fault, _: self._faults.append(fault),
            }
        )
        try:
            yield
        finally:
            self._producer.flush(0 if self._faults else PARTING_SECONDS)
            self._producer.purge()

    def send(self, authors: Sequence[str], lines: Sequence[bytes]) -> None:
        """Return once the broker has acknowledged every line."""
        from confluent_kafka import KafkaException

        produce, name = self._producer.produce, self._topic.name
        try:
            for author, line in zip(authors, lines, strict=True):
                try:
                    produce(name, line, author)
                except BufferError:
                    self._flush()
                    produce(name, line, author)
            self._flush()
        except KafkaException as error:
            raise self._topic.fault(error.args[0].str(), _ADVICE) from None

    def _flush(self) -> None:
        """While the broker is away, librdkafka tries again until message.timeout.ms has passed."""
        unstopped = time.monotonic()
        while self._producer.flush(0.2) and not self._faults:
            if not self._stop.is_set():
                unstopped = time.monotonic()
            elif time.monotonic() - unstopped > PARTING_SECONDS:
                self._faults.append(None)
        if self._faults:
            cause = self._faults[0].str() if self._faults[0] else "no answer"
            raise self._topic.fault(f"posts were not delivered ({cause})", _ADVICE)
