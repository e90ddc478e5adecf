"""Where a batch ends, with a list of messages in place of a consumer."""

from contextlib import closing
from types import SimpleNamespace

import pytest
from cluster.stream.streaming import ListedStream, post

from isogloss import IsoglossError, IsoglossWarning
from isogloss.cluster.stream.journal import Journal
from isogloss.cluster.stream.shelf import LocalShelf

pytest.importorskip("confluent_kafka")


class Message:
    def __init__(self, partition, offset, value):
        self.partition, self.offset = lambda: partition, lambda: offset
        self.value, self.error = lambda: value, lambda: None

    def __len__(self):
        return len(self.value())


def first_batch(stream, messages, last):
    from isogloss.cluster.stream.reader import Reader

    waiting = [Message(*each) for each in messages]
    consumer = SimpleNamespace(
        assign=lambda _: None, consume=lambda *_: [waiting.pop(0)] if waiting else []
    )
    topic = SimpleNamespace(name="posts", consumer=lambda _: consumer)
    reader = Reader(topic, "group", dict.fromkeys(last, 0), last)
    with closing(reader.batches(stream.engine.read, 3600)) as batches:
        return next(batches)


def test_a_run_that_stops_at_the_end_reads_nothing_that_came_later(tmp_path):
    # Offset 1 of partition 0 is a marker, or was compacted away.
    messages = [(0, 0, post(0)), (0, 2, post(1, day=90)), (1, 0, post(2))]
    arrivals, offsets = first_batch(ListedStream(tmp_path), messages, {0: 2, 1: 1})
    assert arrivals.posts.select("partition", "offset").rows() == [(0, 0), (1, 0)]
    assert offsets == {0: 2, 1: 1}


def test_pages_of_posts_and_large_dead_letters_fill_a_batch(tmp_path, monkeypatch):
    monkeypatch.setattr("isogloss.cluster.stream.reader.CHUNK_BYTES", 1)
    monkeypatch.setattr("isogloss.cluster.stream.light.BATCH_MESSAGES", 10)
    monkeypatch.setattr("isogloss.cluster.stream.light._BATCH_BYTES", 100_000)
    stream, page = ListedStream(tmp_path), b"[%s]" % b",".join(map(post, range(4)))
    arrivals, offsets = first_batch(stream, [(0, n, page) for n in range(9)], {0: 9})
    assert (arrivals.posts.height, offsets) == (12, {0: 3})
    arrivals, offsets = first_batch(stream, [(0, n, b"x" * 60_000) for n in range(9)], {0: 9})
    assert (arrivals.dead.height, offsets) == (2, {0: 2})


def test_a_topic_of_unknown_messages_is_warned_of(tmp_path):
    with pytest.warns(IsoglossWarning, match=r"no post so far.*known format.*--column"):
        ListedStream(tmp_path).feed([b'{"temperature": 17}'] * 100)


def test_a_batch_that_outlives_a_second_interruption_commits_nothing(tmp_path):
    pytest.importorskip("pyspark")
    from isogloss.cluster.stream.spark_query import _await_batch

    class Interrupted:
        def __enter__(self):
            raise KeyboardInterrupt

        def __exit__(self, *_): ...

    shelf = LocalShelf(tmp_path)
    with pytest.raises(IsoglossError, match="stopped in a batch"), shelf.held():
        journal = Journal(shelf, {})
        draft = journal.draft()
        _await_batch(Interrupted(), lambda: None)
    with pytest.raises(IsoglossError):
        journal.commit(draft)
    assert Journal(LocalShelf(tmp_path), {}).position.number == 0
