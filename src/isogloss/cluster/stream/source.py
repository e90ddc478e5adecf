"""The topic that is read: which it is, and the offsets that it holds."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import polars as pl

from isogloss.cluster.kafka import CONNECT_SECONDS, Topic
from isogloss.cluster.stream.messages import DEAD
from isogloss.cluster.stream.position import Offsets
from isogloss.errors import warn

# Aborted transactions are no posts, and an offset that is gone is never replaced by another.
READING = {
    "isolation.level": "read_committed",
    "auto.offset.reset": "error",
    "enable.auto.commit": False,
    "allow.auto.create.topics": False,
}
NO_BROKER = "{}: no broker answers. The stream waits for one."
_LOST = "lost to retention, up to offset {}"


class Unreachable(Exception):
    """The brokers did not answer this time."""


class OffsetsGone(Exception):
    """The topic no longer holds the offset that was to be read next."""


class Source:
    def __init__(self, topic: Topic, client: Any) -> None:
        self.topic, self._client = topic, client

    def identity(self) -> str:
        """A topic that is deleted and made again has the same name and offsets, but a new id."""
        from confluent_kafka import TopicCollection

        admin, name = self.topic.admin(), self.topic.name
        with self.asking():
            asked = admin.describe_topics(TopicCollection([name]), request_timeout=CONNECT_SECONDS)
            return f"{name} {asked[name].result().topic_id}"

    def spans(self) -> dict[int, tuple[int, int]]:
        """Each partition's first offset, and the one after its last."""
        from confluent_kafka import TopicPartition

        name, client = self.topic.name, self._client
        with self.asking():
            listed = client.list_topics(name, CONNECT_SECONDS).topics[name]
            if listed.error:
                raise Unreachable(listed.error.str())
            return {
                number: client.get_watermark_offsets(TopicPartition(name, number), CONNECT_SECONDS)
                for number in sorted(listed.partitions)
            }

    def ends(self) -> Offsets:
        return {partition: end for partition, (_, end) in self.spans().items()}

    def lost(self, offsets: Offsets, *, skip: bool) -> tuple[Offsets, pl.DataFrame]:
        """Return where to go on in every partition, and a dead letter for each skipped gap."""
        starts, gaps = {}, []
        for partition, (first, end) in self.spans().items():
            at = offsets.get(partition, 0)
            if at > end:
                raise self.topic.fault(
                    f"partition {partition} ends at offset {end}, but was read up to {at}, so the "
                    "broker has lost messages",
                    "Start again in a new folder.",
                )
            if at < first:
                cause = f"offsets {at} to {first - 1} of partition {partition} were removed unread"
                if not skip:
                    raise self.topic.fault(cause, "To go on without them, add --skip-lost.")
                warn(f"{self.topic}: {cause}. The gap is listed among the dead letters.")
                gaps.append((partition, at, _LOST.format(first - 1), None, None))
            starts[partition] = max(at, first)
        return starts, pl.DataFrame(gaps, DEAD, orient="row")

    @contextmanager
    def asking(self) -> Iterator[None]:
        from confluent_kafka import KafkaException

        try:
            yield
        except KafkaException as error:
            raise Unreachable(error.args[0].str()) from None


@contextmanager
def opened(topic: Topic) -> Iterator[Source]:
    topic.partitions()
    with closing(topic.consumer(READING)) as client:
        try:
            yield Source(topic, client)
        except Unreachable as error:
            raise topic.fault(error, "Check the brokers, and run the same command again.") from None
