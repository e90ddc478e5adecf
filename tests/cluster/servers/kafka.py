"""Apache Kafka: one KRaft node, with a plain listener and one that needs TLS and a password."""

import subprocess
import time
import uuid

from cluster.servers.java import HOST, JavaProgram, Server, free_ports, jars, jdk_tool, listens
from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

USER, PASSWORD = "analyst", "made-up-password"
STORE_PASSWORD = "made-up-store"


class Broker:
    """What tests do with a running broker."""

    def __init__(self, servers, secure_servers, certificate):
        self.servers = servers
        self.secure_servers = secure_servers
        self.certificate = certificate

    def address(self, topic):
        return f"kafka://{self.servers}/{topic}"

    def new_topic(self, partitions=2):
        name = f"test-{uuid.uuid4().hex}"
        admin = AdminClient({"bootstrap.servers": self.servers})
        admin.create_topics([NewTopic(name, partitions, 1)])[name].result(60)
        while not admin.list_topics(name, timeout=60).topics[name].partitions:
            time.sleep(0.05)
        return name

    def send(self, topic, values, keys=None):
        producer = Producer({"bootstrap.servers": self.servers, "enable.idempotence": True})
        for number, value in enumerate(values):
            producer.produce(topic, value, keys and keys[number])
            if number % 50_000 == 49_999:
                producer.flush()
        assert producer.flush(60) == 0

    def messages(self, topic):
        """Return every committed message that the topic holds now."""
        settings = {"group.id": "tests", "enable.auto.commit": False, "enable.partition.eof": True}
        consumer = Consumer({"bootstrap.servers": self.servers, **settings})
        unread = set(consumer.list_topics(topic, timeout=60).topics[topic].partitions)
        consumer.assign([TopicPartition(topic, partition, 0) for partition in unread])
        found, deadline = [], time.monotonic() + 120
        while unread:
            assert time.monotonic() < deadline, f"could not read {topic} to its end"
            for message in consumer.consume(10_000, 0.1):
                if message.error():
                    unread.discard(message.partition())
                else:
                    found.append(message)
        consumer.close()
        return found


class Kafka(Server, Broker):
    def __init__(self, folder):
        Server.__init__(self, folder)
        self.port, secure, self.controller_port = free_ports(3)
        Broker.__init__(self, f"{HOST}:{self.port}", f"{HOST}:{secure}", self.folder / "broker.pem")
        self.properties = self.folder / "server.properties"

    def start(self):
        if not self.properties.exists():
            self._format()
        self.programs = [self._java("kafka.Kafka", self.properties)]
        self.programs[0].wait_until(lambda: listens(self.port) and self._answers())

    def _answers(self):
        return AdminClient({"bootstrap.servers": self.servers}).list_topics(timeout=60).brokers

    def _java(self, *arguments):
        return JavaProgram(jars("kafka"), arguments, self.folder / "kafka.log", heap="512m")

    def _format(self):
        self._keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", f"san=ip:{HOST}")
        self._keytool("-exportcert", "-rfc", "-file", self.certificate)
        self.properties.write_text("".join(f"{k}={v}\n" for k, v in self._settings().items()))
        storage = ["format", "--standalone", "-t", "isogloss-test-cluster0", "-c", self.properties]
        self._java("kafka.tools.StorageTool", *storage).finish()

    def _keytool(self, *arguments):
        store = ["-keystore", self.folder / "broker.p12", "-storepass", STORE_PASSWORD]
        command = [jdk_tool("keytool"), "-J-XX:TieredStopAtLevel=1", *arguments, *store]
        subprocess.run(command, check=True, capture_output=True)

    def _settings(self):
        controller = f"{HOST}:{self.controller_port}"
        return {
            "node.id": 1,
            "process.roles": "broker,controller",
            "log.dirs": self.folder / "data",
            "listeners": f"PLAINTEXT://{self.servers},SASL_SSL://{self.secure_servers},"
            f"CONTROLLER://{controller}",
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.bootstrap.servers": controller,
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,"
            "CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": "org.apache.kafka.common.security."
            f'plain.PlainLoginModule required user_{USER}="{PASSWORD}";',
            "ssl.keystore.location": self.folder / "broker.p12",
            "ssl.keystore.password": STORE_PASSWORD,
            "ssl.keystore.type": "PKCS12",
            # As on most real clusters, so that a mistyped topic is not made silently.
            "auto.create.topics.enable": "false",
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "group.initial.rebalance.delay.ms": 0,
            # Replayed posts are old, and must not expire.
            "log.retention.ms": -1,
            "log.cleaner.dedupe.buffer.size": 4 << 20,
            "num.network.threads": 1,
            "num.io.threads": 2,
        }
