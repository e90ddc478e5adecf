"""The light engine's consumer: it gathers a batch of messages, and knows the offsets after it."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from confluent_kafka import KafkaError, KafkaException, TopicPartition

from isogloss.cluster.kafka import Topic
from isogloss.cluster.stream.messages import BATCH_MESSAGES, CHUNK_BYTES, Messages
from isogloss.cluster.stream.position import Offsets, has_read
from isogloss.cluster.stream.source import NO_BROKER, READING, OffsetsGone
from isogloss.errors import warn

T = TypeVar("T")

_ASKED = 500  # messages in one call
_POLL_SECONDS = 0.05
_FETCHING = {"enable.partition.eof": True, "fetch.queue.backoff.ms": 10, "fetch.wait.max.ms": 100}
_REFUSALS = (KafkaError.TOPIC_AUTHORIZATION_FAILED, KafkaError._AUTHENTICATION)
_MOVED = (KafkaError._AUTO_OFFSET_RESET, KafkaError.OFFSET_OUT_OF_RANGE)


class Reader:
    def __init__(self, topic: Topic, group: str, offsets: Offsets, last: Offsets | None) -> None:
        """Nothing from the `last` offsets on is read. One partition that ran ahead would close
        periods whose posts wait in another."""
        self._topic, self._offsets, self._last = topic, dict(offsets), last
        self._consumer = topic.consumer(
            READING | _FETCHING | {"group.id": group, "error_cb": self._fault}
        )
        self._consumer.assign(self._listed(offsets))
        self._is_awaited, self._is_stopping = threading.Event(), threading.Event()
        self._progress: deque[Offsets] = deque(maxlen=1)

    def batches(
        self, read: Callable[[Iterator[Messages]], T], seconds: float
    ) -> Generator[tuple[T, Offsets], None, None]:
        """Yield what `read` makes of each batch, and the offsets after it. The next batch is
        gathered while the caller works, and goes on growing until the caller is ready."""
        with ThreadPoolExecutor(1) as pool:
            try:
                coming = pool.submit(read, self._chunks(seconds))
                while True:
                    self._is_awaited.set()
                    batch, offsets = coming.result(), dict(self._offsets)
                    self._is_awaited.clear()
                    coming = pool.submit(read, self._chunks(seconds))
                    yield batch, offsets
            finally:
                self._is_stopping.set()

    def _chunks(self, seconds: float) -> Iterator[Messages]:
        """A batch ends when it is full, has the `last` offsets, or is due and has caught up."""
        deadline, room, last = time.monotonic() + seconds, BATCH_MESSAGES, self._last
        chunk: list[tuple[int, int, Any]] = []
        size, is_behind = 0, True
        while room and not self._is_stopping.is_set():
            if not is_behind and time.monotonic() >= deadline and self._is_awaited.is_set():
                break
            # In this thread, since another's call would wait for ever for the consumer.
            while self._progress:
                self._commit(self._progress.popleft())
            asked = min(_ASKED, room)
            found = self._consumer.consume(asked, _POLL_SECONDS)
            is_behind = len(found) == asked
            for message in found:
                if error := message.error():
                    self._event(error, message)
                    continue
                partition, offset = message.partition(), message.offset()
                if last is not None and offset >= last.get(partition, 0):
                    self._reach(partition, offset)
                    continue
                chunk.append((partition, offset, message.value()))
                self._offsets[partition] = offset + 1
                size += len(message)
                room -= 1
            if size >= CHUNK_BYTES:
                yield Messages(*zip(*chunk, strict=True))
                chunk, size = [], 0
            if last is not None and has_read(self._offsets, last):
                break
        if chunk:
            yield Messages(*zip(*chunk, strict=True))

    def show_progress(self, offsets: Offsets) -> None:
        """Only so that Kafka's own tools can show the lag. A restart never reads these."""
        self._progress.append(offsets)

    def _commit(self, offsets: Offsets) -> None:
        with suppress(KafkaException):
            self._consumer.commit(offsets=self._listed(offsets), asynchronous=True)

    def close(self) -> None:
        self._consumer.close()

    def _listed(self, offsets: Offsets) -> list[Any]:
        return [TopicPartition(self._topic.name, *each) for each in offsets.items()]

    def _reach(self, partition: int, offset: int) -> None:
        if self._last is not None:
            offset = min(offset, self._last.get(partition, 0))
        self._offsets[partition] = max(self._offsets[partition], offset)

    def _event(self, error: Any, message: Any) -> None:
        if error.code() == KafkaError._PARTITION_EOF:
            # Transactions' markers take up offsets, and come as no message.
            self._reach(message.partition(), message.offset())
        elif error.code() in _MOVED:
            raise OffsetsGone
        elif not error.retriable():
            raise self._topic.fault(error.str(), "Mend that, and run the same command again.")

    def _fault(self, error: Any) -> None:
        if error.fatal() or error.code() in _REFUSALS:
            raise self._topic.fault(error.str(), "Mend that, and run the same command again.")
        if error.code() == KafkaError._ALL_BROKERS_DOWN:
            warn(NO_BROKER.format(self._topic))
