import json
import signal

import pytest
from cluster.stream.processes import running, wait_until, written
from cluster.stream.streaming import deletion, estimates, post, rows, week_of_posts

import isogloss
from isogloss import IsoglossError, IsoglossWarning
from isogloss.cluster.stream.forwarding import Forwarder
from isogloss.cluster.stream.journal import Journal

pytestmark = [pytest.mark.cluster, pytest.mark.filterwarnings("ignore:No locator was given")]


def admin(kafka):
    from confluent_kafka.admin import AdminClient

    return AdminClient({"bootstrap.servers": kafka.servers})


def test_a_run_goes_on_where_the_last_stopped(kafka, tmp_path):
    topic = kafka.new_topic(3)
    kafka.send(topic, [*week_of_posts(0), b"junk", None])
    with pytest.warns(IsoglossWarning, match="built-in weights"):
        counts = isogloss.stream(kafka.address(topic), output=tmp_path, stop_at_end=True)
    assert (counts["posts"], counts["rejected"], counts["unpublished"]) == (60, 2, 60)
    kafka.send(topic, week_of_posts(0)[-5:] + week_of_posts(1))
    counts = isogloss.stream(kafka.address(topic), output=tmp_path, finish=True)
    assert (counts["posts"], counts["duplicates"], written(tmp_path)) == (120, 5, 120)
    assert estimates(tmp_path).filter(region="all")["posts"].to_list() == [60, 60]
    with pytest.raises(IsoglossError, match="started with another topic"):
        isogloss.stream(kafka.address(kafka.new_topic()), output=tmp_path, stop_at_end=True)
    with pytest.raises(IsoglossError, match="--from-end: "):
        isogloss.stream(kafka.address(topic), output=tmp_path, from_end=True)
    skipped = isogloss.stream(
        kafka.address(topic), output=tmp_path / "new", from_end=True, finish=True
    )
    assert skipped["posts"] == 0
    kafka.send(topic, [post(7)])
    again = isogloss.stream(
        kafka.address(topic), output=tmp_path / "new", from_end=True, stop_at_end=True
    )
    assert again["posts"] == 1


def test_offsets_lost_to_retention_are_skipped_only_on_request(kafka, tmp_path):
    from confluent_kafka import TopicPartition

    topic = kafka.new_topic(1)
    kafka.send(topic, [post(0)])
    isogloss.stream(kafka.address(topic), output=tmp_path, stop_at_end=True)
    kafka.send(topic, [post(n) for n in range(1, 6)])
    client = admin(kafka)
    (removal,) = client.delete_records([TopicPartition(topic, 0, 4)]).values()
    removal.result(60)
    with pytest.raises(IsoglossError, match=r"offsets 1 to 3 of partition 0 .* --skip-lost"):
        isogloss.stream(kafka.address(topic), output=tmp_path, stop_at_end=True)
    with pytest.warns(IsoglossWarning, match="offsets 1 to 3"):
        isogloss.stream(kafka.address(topic), output=tmp_path, stop_at_end=True, skip_lost=True)
    assert rows(tmp_path)["offset"].to_list() == [0, 4, 5]
    assert rows(tmp_path, "dead").select("offset", "reason").rows() == [
        (1, "lost to retention, up to offset 3")
    ]


@pytest.mark.parametrize("dies", [(Forwarder, "send"), (Journal, "apply")], ids=["before", "after"])
def test_a_topic_gets_each_row_once_whichever_side_of_the_commit_a_run_dies(
    kafka, tmp_path, monkeypatch, dies
):
    topic, target = kafka.new_topic(), kafka.new_topic(1)
    options = {"output": tmp_path, "to_topic": target, "stop_at_end": True}
    isogloss.stream(kafka.address(topic), **options)
    kafka.send(topic, [*week_of_posts(0), deletion(3), b"junk"])

    def die(self, *arguments):
        if isinstance(self, Forwarder):
            self._producer.begin_transaction()
            self._produce(arguments[0])
            self._producer.flush()
        raise MemoryError

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(*dies, die)
        patch.setattr(Forwarder, "abandon", lambda self: None)
        isogloss.stream(kafka.address(topic), **options)
    assert isogloss.stream(kafka.address(topic), **options)["posts"] == 60
    *sent, tombstone = kafka.messages(target)
    assert sorted(m.key() for m in sent) == [b"%d" % (10**17 + n) for n in range(60)]
    assert {json.loads(m.value())["region"] for m in sent} == {"US-TX", "US-OR", "GB-ENG"}
    assert (tombstone.key(), tombstone.value()) == (b"100000000000000003", None)
    assert rows(tmp_path, "dead").height == 1
    # Aborted rows are not read, and the markers at a topic's end are passed.
    again = isogloss.stream(kafka.address(target), output=tmp_path / "again", stop_at_end=True)
    assert again["posts"] + again["rejected"] == 61


def test_the_command_logs_in_keeps_others_out_and_stops_cleanly(kafka, tmp_path):
    from cluster.servers.kafka import PASSWORD, USER

    topic, out, login = kafka.new_topic(), tmp_path / "out", tmp_path / "login"
    login.write_text(
        f"security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\nsasl.username={USER}\n"
        f"sasl.password={PASSWORD}\nssl.ca.location={kafka.certificate}\n"
    )
    kafka.send(topic, week_of_posts(0))
    address = f"kafka://{kafka.secure_servers}/{topic}"
    with running(address, "-o", out, "--kafka-config", login, "--interval", 0.1) as process:
        wait_until(lambda: written(out) == 60, process)
        with pytest.raises(IsoglossError, match="another run is writing"):
            isogloss.stream(kafka.address(topic), output=out)
        kafka.send(topic, week_of_posts(1))
        wait_until(lambda: written(out) == 120 and (out / "report/run.json").exists(), process)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
        said = process.said()
    assert "Stopped, with 120 posts written in all." in said
    stored = b"".join(file.read_bytes() for file in out.rglob("*") if file.is_file())
    assert PASSWORD not in said and PASSWORD.encode() not in stored
