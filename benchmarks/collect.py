"""How fast `collect` replays files, and catches up with a Jetstream.

    PYTHONPATH=tests python benchmarks/collect.py DATA [--posts N]

It starts its own Kafka on loopback, from the jars that `make jars` copies.
"""

import json
import tempfile
from pathlib import Path

from cluster.servers.kafka import Kafka
from cluster.servers.services import HOLD, jetstream, skeet
from common import data_parser, print_header, print_row, timed
from million_posts import write_collection

import isogloss

EVENTS = 50_000


def measure(name, source, **options):
    seconds, posts = timed(lambda: isogloss.collect(source, **options)["posts"])
    print_row(name, f"{posts:,}", seconds, f"{posts / seconds:,.0f}", digits=1)


def main():
    parser = data_parser(__doc__)
    parser.add_argument("--posts", type=int, default=200_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Kafka(f"{scratch}/kafka") as kafka:
        files = write_collection(given.data, Path(scratch, "posts.jsonl"), given.posts)
        # This also compiles the reader, which is then not timed.
        texts = isogloss.convert(files)["text"].head(EVENTS)
        events = [
            json.dumps(skeet(n, text, f"did:plc:{n % 9999}")).encode()
            for n, text in enumerate(texts)
        ]
        print_header("From and to", "Posts", "Seconds", "Posts a second")
        measure("v1.1 JSON to files", files, output=f"{scratch}/replayed")
        measure("v1.1 JSON to Kafka", files, output=kafka.address(kafka.new_topic()))
        with jetstream([*events, HOLD]) as server:
            live = {"url": server.url, "limit": len(events), "cursor": f"{scratch}/cursor"}
            measure(
                "Jetstream to Kafka", "bluesky", output=kafka.address(kafka.new_topic()), **live
            )


if __name__ == "__main__":
    main()
