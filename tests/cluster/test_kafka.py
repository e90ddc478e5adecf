import time
import uuid

import pytest
from cluster.servers.java import HOST, free_ports

from isogloss import IsoglossError
from isogloss.cluster import kafka as module
from isogloss.cluster.kafka import Topic

ADDRESS = f"kafka://{HOST}:9092/posts"


def test_an_address_names_brokers_and_a_topic():
    topic = Topic.at("kafka://one:9092,[::1]:9093/my.posts/", {"sasl.password": "hush"})
    assert (topic.servers, topic.name) == ("one:9092,[::1]:9093", "my.posts")
    assert "hush" not in f"{topic} {topic!r}"


@pytest.mark.parametrize("address", ["kafka://one:9092", "kafka:/one/posts", "kafka://one/a b"])
def test_a_bad_address_shows_the_form(address):
    with pytest.raises(IsoglossError, match="kafka://HOST:PORT/TOPIC"):
        Topic.at(address)


@pytest.mark.parametrize(
    ("address", "setting"),
    [("kafka://me:hush@one/posts", None), (ADDRESS, "hush"), (ADDRESS, "sasl.jaas.config=hush")],
)
def test_a_misplaced_secret_is_not_repeated(address, setting):
    with pytest.raises(IsoglossError) as raised:
        Topic.at(address, setting)
    assert "hush" not in str(raised.value)


def test_a_file_for_javas_client_is_understood_and_overridden(tmp_path):
    file = tmp_path / "client.properties"
    text = (
        "# from the provider\r\nbootstrap.servers=other:1\r\nsasl.mechanisms = PLAIN\r\n"
        "sasl.jaas.config=x.PlainLoginModule required \\\r\n"
        '  username=\'me\' password="a=\\"b";\r\nclient.id=old'
    )
    file.write_bytes(text.encode("utf-8-sig"))
    topic = Topic.at(ADDRESS, ["client.id=new"], file)
    assert topic.settings["sasl.password"] == 'a="b'
    assert topic.spark_options() == {
        "kafka.bootstrap.servers": f"{HOST}:9092",
        "kafka.client.id": "new",
        "kafka.sasl.mechanism": "PLAIN",
        "kafka.sasl.jaas.config": "org.apache.kafka.common.security.plain.PlainLoginModule "
        'required username="me" password="a=\\"b";',
    }


def test_an_unknown_setting_is_named():
    address = f"kafka://{HOST}:{free_ports(1)[0]}/posts"
    with pytest.raises(IsoglossError, match=r"sasl\.passwort") as raised:
        Topic.at(address, "sasl.passwort=hush").partitions()
    assert "hush" not in str(raised.value)


def test_an_unreachable_broker_is_reported_in_seconds(monkeypatch):
    monkeypatch.setattr(module, "CONNECT_SECONDS", 1)
    began = time.monotonic()
    with pytest.raises(IsoglossError, match=r"no broker answered.*refused"):
        Topic.at(f"kafka://{HOST}:{free_ports(1)[0]}/posts").partitions()
    assert time.monotonic() - began < 10


@pytest.mark.cluster
def test_a_missing_topic_is_made_only_when_asked(kafka):
    topic = Topic.at(kafka.address(f"new-{uuid.uuid4().hex}"))
    with pytest.raises(IsoglossError, match="Unknown topic"):
        topic.partitions()
    assert topic.partitions(create=True) == [0]


def secured(kafka, name, **changes):
    from cluster.servers.kafka import PASSWORD, USER

    settings = {
        "security.protocol": "sasl_ssl",
        "sasl.mechanism": "PLAIN",
        "sasl.username": USER,
        "sasl.password": PASSWORD,
        "ssl.ca.location": kafka.certificate,
    }
    return Topic.at(f"kafka://{kafka.secure_servers}/{name}", settings | changes)


@pytest.mark.cluster
def test_a_wrong_password_is_reported_and_not_shown(kafka):
    with pytest.raises(IsoglossError, match="Authentication failed") as raised:
        secured(kafka, "posts", **{"sasl.password": "hush"}).partitions()
    assert "hush" not in str(raised.value)


@pytest.mark.cluster
def test_both_clients_log_in_with_the_same_settings(kafka, spark):
    topic = secured(kafka, kafka.new_topic(3))
    assert topic.partitions() == [0, 1, 2]
    producer = topic.producer()
    producer.produce(topic.name, b"over TLS")
    assert producer.flush(30) == 0
    reader = spark.read.format("kafka").options(**topic.spark_options(), subscribe=topic.name)
    assert [bytes(row.value) for row in reader.load().collect()] == [b"over TLS"]
