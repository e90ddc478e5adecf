"""A Kafka topic: its address, and clients that reach it."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from isogloss.cluster.kafka_settings import java_settings, read_settings, without_secrets
from isogloss.errors import IsoglossError, needing_extra
from isogloss.methods import Settings
from isogloss.output import StrPath

CONNECT_SECONDS = 8
_SERVER = r"(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?"
_ADDRESS = re.compile(
    rf"kafka://(?P<servers>{_SERVER}(?:,{_SERVER})*)/(?P<name>[\w.-]{{1,249}})/?",
    re.ASCII | re.IGNORECASE,
)


def is_topic(address: object) -> bool:
    return isinstance(address, str) and address.strip().lower().startswith("kafka:")


@dataclass(frozen=True)
class Topic:
    servers: str
    name: str
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def at(cls, address: str, setting: Settings = None, config: StrPath | None = None) -> Self:
        """`setting` and `config` are what --kafka-setting and --kafka-config give."""
        if "@" in address or "?" in address:
            raise IsoglossError(
                "A kafka:// address takes no login or settings. Put them in a file, and name it "
                "with --kafka-config."
            )
        if not (match := _ADDRESS.fullmatch(address.strip())):
            raise IsoglossError(
                f"{address}: not a Kafka topic. Write it as kafka://HOST:PORT/TOPIC, with letters, "
                "digits, dots, dashes and underscores in the topic's name."
            )
        return cls(match["servers"], match["name"], read_settings(setting, config))

    def __str__(self) -> str:
        return f"kafka://{self.servers}/{self.name}"

    def producer(self, own: Mapping[str, Any] | None = None) -> Any:
        """The caller's `own` settings override the user's, since its guarantees rest on them."""
        # Java's partitioner, so that an author's partition is the same whoever writes.
        usual = {"partitioner": "murmur2_random", "compression.type": "lz4"}
        return self._client("Producer", {**usual, **self.settings, **(own or {})})

    def consumer(self, own: Mapping[str, Any] | None = None) -> Any:
        return self._client("Consumer", {"group.id": "isogloss", **self.settings, **(own or {})})

    def admin(self) -> Any:
        return self._client("AdminClient", self.settings)

    def spark_options(self) -> dict[str, str]:
        """The options of Spark's Kafka reader or writer, but for the topic's name."""
        settings = {**java_settings(self.settings), "bootstrap.servers": self.servers}
        return {f"kafka.{name}": value for name, value in settings.items()}

    def fault(self, cause: object, advice: str) -> IsoglossError:
        return IsoglossError(f"{self}: {without_secrets(str(cause), self.settings)}. {advice}")

    def partitions(self, *, create: bool = False) -> list[int]:
        """Check that the topic can be reached. With `create`, make it if it is missing."""
        faults: list[Any] = []
        own = {"error_cb": faults.append, "allow.auto.create.topics": False}
        admin = self._client("AdminClient", {**self.settings, **own})
        topic = self._metadata(admin, faults)
        if create and topic.error and topic.error.code() == topic.error.UNKNOWN_TOPIC_OR_PART:
            self._create(admin)
            deadline = time.monotonic() + CONNECT_SECONDS
            while (topic := self._metadata(admin, faults)).error and time.monotonic() < deadline:
                time.sleep(0.1)
        if topic.error:
            raise self.fault(topic.error.str(), "Check the topic's name, and your right to use it.")
        return sorted(topic.partitions)

    def _metadata(self, admin: Any, faults: list[Any]) -> Any:
        from confluent_kafka import KafkaError, KafkaException

        deadline = time.monotonic() + CONNECT_SECONDS
        while time.monotonic() < deadline:
            with suppress(KafkaException):
                return admin.list_topics(self.name, timeout=2).topics[self.name]
            admin.poll(0)
            for fault in faults:
                if fault.code() in (KafkaError._AUTHENTICATION, KafkaError._SSL):
                    raise self.fault(fault.str(), "Check the SASL and TLS settings.")
        causes = [f.str() for f in faults if f.code() != KafkaError._ALL_BROKERS_DOWN]
        raise self.fault(
            f"no broker answered in {CONNECT_SECONDS} seconds"
            + (f" ({causes[0]})" if causes else ""),
            "Check the address, and security.protocol if the broker needs SASL or TLS.",
        )

    def _create(self, admin: Any) -> None:
        from confluent_kafka import KafkaError, KafkaException
        from confluent_kafka.cimpl import NewTopic

        try:
            # -1 leaves the numbers of partitions and replicas to the broker.
            admin.create_topics([NewTopic(self.name, -1, -1)])[self.name].result()
        except KafkaException as error:
            if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                raise self.fault(error.args[0].str(), "Create the topic first.") from None

    def _client(self, kind: str, settings: Mapping[str, Any]) -> Any:
        with needing_extra("kafka", str(self)):
            from confluent_kafka import Consumer, KafkaException, Producer
            from confluent_kafka.admin import AdminClient
        client: Any = {"Producer": Producer, "Consumer": Consumer, "AdminClient": AdminClient}[kind]
        try:
            # librdkafka would write its own log to standard error.
            return client({"log_level": 0, **settings, "bootstrap.servers": self.servers})
        except KafkaException as error:
            advice = "Check the Kafka settings: they take librdkafka's names, and PEM files."
            raise self.fault(error.args[0].str(), advice) from None
