"""Rows into a topic. A transaction holds a batch's rows and the offsets that they came from."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cached_property, partial
from typing import Any

import polars as pl

from isogloss.cluster.kafka import Topic
from isogloss.cluster.stream.position import Position
from isogloss.cluster.stream.source import NO_BROKER, READING
from isogloss.errors import warn

RECORDS = pl.Schema({"key": pl.String(), "value": pl.String()})
_WAIT_SECONDS = 2  # short, since a call that waits does not hear Ctrl-C
_TRIES = 10  # of one call
_ATTEMPTS = 5  # of one transaction, while the brokers answer


def as_records(posts: pl.DataFrame) -> pl.DataFrame:
    value = pl.struct(pl.all()).struct.json_encode()
    return posts.with_columns(pl.col("created_at").dt.to_string("%FT%T%.fZ")).select(
        key="id", value=value
    )


def as_tombstones(deleted: pl.DataFrame) -> pl.DataFrame:
    return deleted.select(key="id", value=pl.lit(None, pl.String))


def group_name(topic: Topic, position: Position) -> str:
    return f"{topic.settings.get('group.id', 'isogloss')}-{position.name}"


class Forwarder:
    def __init__(self, source: Topic, target: Topic, group: str) -> None:
        self._source, self.target, self._group = source, target, group

    @cached_property
    def _producer(self) -> Any:
        """Starting one ends, one way or the other, the transaction that a killed run left."""
        producer = self.target.producer({"transactional.id": self._group, "linger.ms": 20})
        self._awaited(producer.init_transactions)
        return producer

    @cached_property
    def _membership(self) -> Any:
        with closing(self._source.consumer({"group.id": self._group})) as consumer:
            return consumer.consumer_group_metadata()

    def has_sent(self, position: Position) -> bool:
        """Whether the transaction that belongs to a drafted position, if any, was committed."""
        if position.sent != position.number:
            return True
        assert self._producer is not None
        with closing(self._source.consumer(READING | {"group.id": self._group})) as consumer:
            saved = self._awaited(partial(consumer.committed, self._listed(position)))
        return {each.partition: each.offset for each in saved} == position.offsets

    def send(self, records: pl.DataFrame, position: Position) -> None:
        """After a fault, go on as a restart would: settle the transaction, and see how it ended."""
        from confluent_kafka import KafkaException

        for attempt in range(1, _ATTEMPTS + 1):
            producer = self._producer
            try:
                producer.begin_transaction()
                self._produce(records)
                offsets = self._listed(position), self._membership
                _bounded(partial(producer.send_offsets_to_transaction, *offsets))
                _insist(producer.commit_transaction)
                return
            except KafkaException as error:
                producer.purge(blocking=False)
                del self._producer
                if self.has_sent(position):
                    return
                if attempt == _ATTEMPTS:
                    raise self._fault(error) from None

    def abandon(self) -> None:
        """An open transaction would hold up the topic's readers until it timed out."""
        from confluent_kafka import KafkaException

        if "_producer" in vars(self):
            with suppress(KafkaException):
                self._producer.abort_transaction(_WAIT_SECONDS)

    def _produce(self, records: pl.DataFrame) -> None:
        producer, name = self._producer, self.target.name
        for key, value in records.iter_rows():
            while True:
                try:
                    producer.produce(name, value, key)
                    break
                except BufferError:
                    producer.poll(0.1)

    def _listed(self, position: Position) -> list[Any]:
        from confluent_kafka import TopicPartition

        return [TopicPartition(self._source.name, *each) for each in position.offsets.items()]

    def _awaited(self, call: Callable[[float], Any]) -> Any:
        """Wait out the brokers' absence."""
        from confluent_kafka import KafkaException

        while True:
            try:
                return _insist(call)
            except KafkaException as error:
                if not _may_pass(error):
                    raise self._fault(error) from None
                warn(NO_BROKER.format(self.target))

    def _fault(self, error: Exception) -> Exception:
        return self.target.fault(error.args[0].str(), "Mend that, and run the same command again.")


def _insist(call: Callable[[float], Any]) -> Any:
    from confluent_kafka import KafkaException

    for _ in range(_TRIES - 1):
        try:
            return call(_WAIT_SECONDS)
        except KafkaException as error:
            if not _may_pass(error):
                raise
    return call(_WAIT_SECONDS)


def _bounded(call: Callable[[float], Any]) -> None:
    """librdkafka's call for sending offsets ignores its timeout, and can hang for good when a
    broker restarts. Its thread is then left behind, with a producer that the next one fences."""
    from confluent_kafka import KafkaError, KafkaException

    outcome: list[Exception | None] = []

    def attempt() -> None:
        try:
            outcome.append(_insist(call))
        except Exception as error:
            outcome.append(error)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(_WAIT_SECONDS * _TRIES)
    if error := outcome[0] if outcome else KafkaException(KafkaError(KafkaError._TIMED_OUT)):
        raise error


def _may_pass(raised: Exception) -> bool:
    error = raised.args[0]
    passing = (error._TIMED_OUT, error._TRANSPORT, error._WAIT_COORD, error.NOT_COORDINATOR)
    return not error.txn_requires_abort() and (error.retriable() or error.code() in passing)
