"""Rows into a topic. A transaction holds a batch's rows and the offsets that they came from."""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import cached_property
from typing import Any

import polars as pl

from isogloss.cluster.kafka import Topic
from isogloss.cluster.stream.position import Position
from isogloss.cluster.stream.source import READING

RECORDS = pl.Schema({"key": pl.String(), "value": pl.String()})
_WAIT_SECONDS = 2  # short, since a call that waits does not hear Ctrl-C
_ATTEMPTS = 5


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
        self._insist(lambda: producer.init_transactions(_WAIT_SECONDS))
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
            saved = self._insist(lambda: consumer.committed(self._listed(position), _WAIT_SECONDS))
        return {each.partition: each.offset for each in saved} == position.offsets

    def send(self, records: pl.DataFrame, position: Position) -> None:
        producer, offsets = self._producer, self._listed(position)
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                producer.begin_transaction()
                self._produce(records)
                self._insist(
                    lambda: producer.send_offsets_to_transaction(
                        offsets, self._membership, _WAIT_SECONDS
                    )
                )
                self._insist(lambda: producer.commit_transaction(_WAIT_SECONDS))
                return
            except _Aborted as aborted:
                self._insist(lambda: producer.abort_transaction(_WAIT_SECONDS))
                if attempt == _ATTEMPTS:
                    raise self._fault(aborted) from None

    def abandon(self) -> None:
        """An open transaction would hold up the topic's readers until it timed out."""
        from confluent_kafka import KafkaException

        if "_producer" in vars(self):
            with suppress(KafkaException):
                self._producer.abort_transaction(_WAIT_SECONDS)

    def _produce(self, records: pl.DataFrame) -> None:
        from confluent_kafka import KafkaError, KafkaException

        producer, name = self._producer, self.target.name
        for key, value in records.iter_rows():
            while True:
                try:
                    producer.produce(name, value, key)
                    break
                except BufferError:
                    producer.poll(0.1)
                except KafkaException as error:
                    is_cut_short = error.args[0].code() == KafkaError._STATE
                    raise (_Aborted if is_cut_short else self._fault)(error.args[0].str()) from None

    def _listed(self, position: Position) -> list[Any]:
        from confluent_kafka import TopicPartition

        return [TopicPartition(self._source.name, *each) for each in position.offsets.items()]

    def _insist(self, call: Callable[[], Any]) -> Any:
        """Wait out the brokers' absence."""
        from confluent_kafka import KafkaError, KafkaException

        while True:
            try:
                return call()
            except KafkaException as raised:
                error = raised.args[0]
                if error.txn_requires_abort():
                    raise _Aborted(error.str()) from None
                if not (error.retriable() or error.code() == KafkaError._TIMED_OUT):
                    raise self._fault(error.str()) from None

    def _fault(self, cause: object) -> Exception:
        return self.target.fault(cause, "Mend that, and run the same command again.")


class _Aborted(Exception):
    """The transaction must be given up, and may be made again."""
