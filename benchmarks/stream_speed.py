"""The light engine's speed beside `analyze`, its memory as it goes, and its latency.

    PYTHONPATH=tests python benchmarks/stream_speed.py DATA [speed] [latency] [places]

It starts its own Kafka on loopback, from the jars that `make jars` copies. Both commands get the
same v1.1 posts, and the same locator and topics, trained on the first 100,000 of them. `analyze`
is the batch path's one pass, and reads files. The stream reads a topic of four partitions, writes
every post's row as well, and publishes each week.
"""

import json
import sys
import tempfile
import time
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import polars as pl
import psutil
from cluster.servers.kafka import Kafka
from common import data_parser, print_header, print_row
from confluent_kafka import Producer
from million import accuracy, collection
from million_posts import homes_file
from stream_latency import PARTITIONS, latencies

import isogloss

TRAINING_POSTS = 100_000
STRETCHES = 5


def lines(files: list[Path]):
    return chain.from_iterable(file.open("rb") for file in files)


def trained(files: list[Path], folder: Path) -> list[object]:
    (folder / "first.jsonl").write_bytes(b"".join(islice(lines(files), TRAINING_POSTS)))
    for task in ("locate", "topics"):
        isogloss.train(task, folder / "first.jsonl", output=folder / task)
    return ["--model", folder / "locate", "--topic-model", folder / "topics"]


def filled(kafka: Kafka, values) -> str:
    topic = kafka.new_topic(PARTITIONS)
    producer = Producer({"bootstrap.servers": kafka.servers, "compression.type": "lz4"})
    for number, value in enumerate(values):
        producer.produce(topic, value, partition=number % PARTITIONS)
        if number % 20_000 == 0:
            producer.flush()
    assert not producer.flush(600)
    return topic


def posts_done(out: Path) -> int:
    return json.loads(max(out.glob("state/positions/*")).read_bytes())["totals"]["posts"]


def measured(out: Path, *arguments: object) -> tuple[float, float, dict[int, float]]:
    """Return the seconds, the CPU seconds, and the peak GB after each number of posts."""
    command = [sys.executable, "-m", "isogloss", *map(str, arguments), "-o", out]
    start, cpu, done, peaks = time.perf_counter(), 0.0, 0, {}
    with psutil.Popen(command) as process:
        while process.poll() is None:
            with suppress(OSError, ValueError, KeyError):
                done = posts_done(out)
            with suppress(psutil.Error):
                peaks[done] = max(peaks.get(done, 0), process.memory_info().rss / 1e9)
                cpu = sum(process.cpu_times()[:2]) or cpu
            time.sleep(0.05)
    assert not process.returncode
    return time.perf_counter() - start, cpu, peaks


def speed(kafka: Kafka, files: list[Path], posts: int, models: list[object], folder: Path) -> None:
    # A first small run, so that neither command is timed while it compiles.
    first = kafka.address(filled(kafka, islice(lines(files), 5000)))
    measured(folder / "first", "stream", first, "--finish", *models)
    topic = kafka.address(filled(kafka, lines(files)))
    runs = {
        "analyze": measured(folder / "analysed", "analyze", *files, *models),
        "stream": measured(folder / "streamed", "stream", topic, "--finish", *models),
    }
    assert posts_done(folder / "streamed") == posts
    print_header("Command", "Seconds", "CPU seconds", "Posts a second", "Of analyze's", "Peak GB")
    for name, (seconds, cpu, peaks) in runs.items():
        rates = f"{posts / seconds:,.0f}", runs["analyze"][0] / seconds
        print_row(f"`{name}`", f"{seconds:.1f}", f"{cpu:.1f}", *rates, max(peaks.values()))
    stretches = [0.0] * STRETCHES
    for done, peak in runs["stream"][2].items():
        at = min(done * STRETCHES // posts, STRETCHES - 1)
        stretches[at] = max(stretches[at], peak)
    print_header("Up to post", *(f"{posts * (n + 1) // STRETCHES:,}" for n in range(STRETCHES)))
    print_row("The stream's peak GB", *stretches)


def places(kafka: Kafka, files: list[Path], models: list[object], folder: Path) -> None:
    """Score each author's last row, and the answer from the whole collection."""
    options = {"model": models[1], "min_confidence": 0}
    topic = kafka.address(filled(kafka, lines(files)))
    isogloss.stream(topic, output=folder / "placed", stop_at_end=True, **options)
    rows = pl.read_parquet(folder / "placed/posts").sort("offset", "partition")
    homes = pl.read_parquet(homes_file(files[0])).filter(split="test")
    print_header(f"{homes.height:,} test authors", "Right region", "Within 161 km")
    print_row("`locate`", accuracy(isogloss.locate(files, **options), homes))
    print_row("`stream`", accuracy(rows.unique("author", keep="last"), homes))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("parts", nargs="*", help="speed and latency, if none is named")
    parser.add_argument("--posts", type=int, default=2_000_000)
    parser.add_argument("--rate", type=int, default=2000, help="posts a second, for the latency")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the generated posts")
    given = parser.parse_args()
    if unknown := set(given.parts) - {"speed", "latency", "places"}:
        parser.error(f"no such part: {min(unknown)}")
    with tempfile.TemporaryDirectory() as scratch, Kafka(f"{scratch}/kafka") as kafka:
        folder, parts = Path(scratch), given.parts or ["speed", "latency"]
        files = collection(given.data, given.keep or folder, given.posts)
        models = trained(files, folder)
        if "speed" in parts:
            speed(kafka, files, given.posts, models, folder)
        if "places" in parts:
            places(kafka, files, models, folder)
        if "latency" in parts:
            print_header("Rows to", "Posts a second", "Median seconds", "99th percentile")
            for target in ("a topic", "Parquet"):
                values = lines(files)
                topic = filled(kafka, islice(values, TRAINING_POSTS))
                taken = latencies(kafka, topic, values, given.rate, models, folder / target)
                print_row(target, f"{given.rate:,}", *taken)


if __name__ == "__main__":
    main()
