"""How fast `collect` replays files, and catches up with a Jetstream.

    PYTHONPATH=tests python benchmarks/collect.py DATA [--posts N]

It starts its own Kafka on loopback, from the jars that `make jars` copies.
"""

import argparse
import json
import tempfile
import time
import warnings
from pathlib import Path

from cluster.servers.kafka import Kafka
from cluster.servers.services import HOLD, jetstream, skeet
from million_posts import write_collection

import isogloss

EVENTS = 50_000


def timed(name, source, **options):
    began = time.perf_counter()
    posts = isogloss.collect(source, **options)["posts"]
    seconds = time.perf_counter() - began
    print(f"| {name} | {posts:,} | {seconds:.1f} | {posts / seconds:,.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=200_000)
    given = parser.parse_args()
    warnings.simplefilter("ignore", isogloss.IsoglossWarning)
    with tempfile.TemporaryDirectory() as scratch, Kafka(f"{scratch}/kafka") as kafka:
        files = write_collection(given.data, Path(scratch, "posts.jsonl"), given.posts)
        # This also compiles the reader, which is then not timed.
        texts = isogloss.convert(files)["text"].head(EVENTS)
        events = [
            json.dumps(skeet(n, text, f"did:plc:{n % 9999}")).encode()
            for n, text in enumerate(texts)
        ]
        print("| From and to | Posts | Seconds | Posts a second |\n|---|---|---|---|")
        timed("v1.1 JSON to files", files, output=f"{scratch}/replayed")
        timed("v1.1 JSON to Kafka", files, output=kafka.address(kafka.new_topic()))
        with jetstream([*events, HOLD]) as server:
            live = {"url": server.url, "limit": len(events), "cursor": f"{scratch}/cursor"}
            timed("Jetstream to Kafka", "bluesky", output=kafka.address(kafka.new_topic()), **live)


if __name__ == "__main__":
    main()
