import json
import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
from cluster.servers.services import HOLD, START, jetstream, skeet

import isogloss
from isogloss import IsoglossError

pytestmark = pytest.mark.cluster


def test_each_author_stays_in_one_partition_and_in_order(kafka):
    posts = pl.DataFrame({"id": range(600)}).with_columns(author=pl.col("id") % 30, text="id")
    topic = kafka.new_topic(3)
    # A queue smaller than the batch makes the writer wait for room.
    small = "queue.buffering.max.messages=100"
    assert isogloss.collect(posts, output=kafka.address(topic), kafka_setting=small)["posts"] == 600
    found = pl.DataFrame(
        {"key": m.key().decode(), "partition": m.partition(), **json.loads(m.value())}
        for m in kafka.messages(topic)
    )
    assert (found["key"] == found["author"]).all()
    assert (found["partition"].n_unique(), found.n_unique(["key", "partition"])) == (3, 30)
    assert found.filter(key="7")["id"].to_list() == [str(n) for n in range(7, 600, 30)]


def test_a_services_own_json_reaches_the_topic(kafka, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    topic, events = kafka.new_topic(), [skeet(1, None, operation="delete"), skeet(2, "flu")]
    with jetstream([*events, HOLD]) as server:
        isogloss.collect("bluesky", output=kafka.address(topic), url=server.url, limit=1)
    assert [json.loads(message.value()) for message in kafka.messages(topic)] == events
    saved = json.loads((tmp_path / f"{topic}.bluesky-cursor.json").read_text())
    assert saved == {"bluesky": START + 2 * 10**6}


def test_what_the_broker_will_not_take_is_kept_in_files(kafka, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    topic = kafka.new_topic()
    with (
        jetstream([skeet(1, "flu " * 500), HOLD]) as server,
        pytest.raises(IsoglossError, match=r"too large.*undelivered"),
    ):
        small = "message.max.bytes=1000"
        isogloss.collect(
            "bluesky", output=kafka.address(topic), url=server.url, kafka_setting=small
        )
    assert isogloss.convert(f"{topic}.bluesky-undelivered").height == 1
    assert json.loads((tmp_path / f"{topic}.bluesky-cursor.json").read_text()) == {"bluesky": None}


@pytest.mark.faults
def test_a_broker_restart_loses_and_doubles_nothing(tmp_path):
    from cluster.servers.kafka import Kafka

    posts = pl.DataFrame({"id": range(5000)}).with_columns(author=pl.col("id") % 30, text="id")
    with Kafka(tmp_path) as broker, ThreadPoolExecutor() as pool:
        topic = broker.new_topic()
        sending = pool.submit(isogloss.collect, posts, output=broker.address(topic), rate=500)
        while not broker.messages(topic):
            time.sleep(0.1)
        assert not sending.done()
        broker.restart()
        assert sending.result(240) == {"posts": 5000}
        ids = [int(json.loads(message.value())["id"]) for message in broker.messages(topic)]
    assert sorted(ids) == list(range(5000))
