"""200,000 posts arrive in ten waves, and something is killed while most of them are worked on."""

import io
import os
import signal
import subprocess
import time

import polars as pl
import pytest
from cluster.servers.spark import MASTER
from cluster.stream.processes import running, wait_until, written
from cluster.stream.streaming import PROFILES, post

pytestmark = [pytest.mark.cluster, pytest.mark.faults]

WAVES, WAVE_POSTS, REPEATED = 10, 20_000, 500
POSTS = WAVES * WAVE_POSTS
IDS = [str(10**17 + number) for number in range(POSTS)]


@pytest.fixture
def broker(tmp_path):
    from cluster.servers.kafka import Kafka

    with Kafka(tmp_path / "kafka") as started:
        yield started


def send_wave(broker, topic, wave):
    """Each wave starts with the end of the last, as after a collector's rewind, and has junk."""
    numbers = range(max(0, wave * WAVE_POSTS - REPEATED), (wave + 1) * WAVE_POSTS)
    profiles, authors = list(PROFILES.values()), [f"a{n % 9000}" for n in numbers]
    values = [
        post(n, author, day=21 * n / POSTS, profile_location=profiles[n % 3])
        for n, author in zip(numbers, authors, strict=True)
    ]
    broker.send(topic, [*values, b"junk"], [*authors, "junk"])


def finished(*arguments):
    with running(*arguments, "--finish") as process:
        assert process.wait(1200) == 0, process.said()


def check(posts, dead, periods):
    assert posts.sort().to_list() == IDS
    assert dead["reason"].to_list() == ["not valid JSON"] * WAVES
    assert periods.filter(region="all", topic="all")["posts"].sum() == POSTS


@pytest.mark.parametrize("to_topic", [False, True], ids=["parquet", "topic"])
def test_the_light_engine_writes_each_post_once(broker, tmp_path, to_topic):
    topic, target, out = broker.new_topic(4), broker.new_topic(2), tmp_path / "out"
    arguments = [broker.address(topic), "-o", out, "--interval", 0.2]
    arguments += ["--to-topic", target] * to_topic

    def is_drafting(name):
        try:
            return any(out.glob(f"state/drafts/*/{name}"))
        except FileNotFoundError:
            return False

    def committed():
        return max((out / "state/positions").iterdir())

    # With a batch's files half drafted, with its commit sealed, and while it is being scored.
    sealed = "position.json" if to_topic else "state/memory/*"
    for wave, name, delay in [
        (0, "state", 0),
        (1, sealed, 0),
        (2, sealed, 0.05),
        (3, "state", 0.5),
    ]:
        left = set(out.glob("state/drafts/*"))
        send_wave(broker, topic, wave)
        with running(*arguments) as process:
            wait_until(lambda left=left: not any(draft.exists() for draft in left), process)
            wait_until(lambda name=name: is_drafting(name), process)
            time.sleep(delay)
        written(out)
    with running(*arguments) as process:
        for wave in range(4, WAVES - 1):
            before = committed()
            send_wave(broker, topic, wave)
            if wave in (5, 7):
                broker.restart()
            wait_until(lambda before=before: committed() > before, process)
            written(out)
    send_wave(broker, topic, WAVES - 1)
    finished(*arguments)
    if to_topic:
        posts = pl.Series([message.key().decode() for message in broker.messages(target)])
    else:
        posts = pl.read_parquet(out / "posts")["id"]
    check(posts, pl.read_parquet(out / "dead"), pl.read_parquet(out / "periods"))


def executors(process):
    """The executors that descend from this process."""
    listed = subprocess.check_output(["ps", "-ww", "-eo", "pid,ppid,args"], text=True)
    table = [line.split(None, 2) for line in listed.splitlines()[1:]]
    own = {str(process.pid)}
    while more := {pid for pid, parent, _ in table if parent in own} - own:
        own |= more
    return [int(pid) for pid, _, command in table if pid in own and "ExecutorBackend" in command]


def test_spark_writes_each_post_once(broker, hdfs):
    topic, out = broker.new_topic(4), hdfs.new_folder()
    arguments = [broker.address(topic), "-o", out, "--spark", MASTER, "--interval", 1]

    def names(folder):
        try:
            return hdfs.names(f"{out}/{folder}")
        except OSError:
            return []

    def stored(folder):
        parts = (io.BytesIO(hdfs.read(f"{out}/{folder}/{name}")) for name in names(folder))
        return pl.concat(map(pl.read_parquet, parts))

    def has(waves):
        time.sleep(1)
        ids = stored("posts")["id"] if names("posts") else pl.Series([], dtype=pl.String)
        assert ids.is_unique().all()
        return len(ids) == waves * WAVE_POSTS

    def is_writing(folder):
        time.sleep(0.1)
        return any(names(f"state/drafts/{draft}/{folder}") for draft in names("state/drafts"))

    def send(*waves):
        for wave in waves:
            send_wave(broker, topic, wave)

    send(0, 1)
    with running(*arguments) as process:
        wait_until(lambda: is_writing("posts"), process)
    with running(*arguments) as process:
        wait_until(lambda: has(2), process)
        send(2, 3, 4)
        wait_until(lambda: is_writing("state"), process)
        os.kill(executors(process)[0], signal.SIGKILL)
        wait_until(lambda: has(5), process)
        send(5, 6, 7)
        broker.restart()
        wait_until(lambda: has(8), process)
        send(8, 9)
        wait_until(lambda: is_writing("state"), process)
        process.send_signal(signal.SIGTERM)
        assert process.wait(300) == 0, process.said()
    finished(*arguments)
    check(stored("posts")["id"], stored("dead"), stored("periods"))
