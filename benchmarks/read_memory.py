"""The peak memory of `isogloss convert` on a large input, which is piped in and never stored.

python benchmarks/read_memory.py [DATA_FOLDER] [--gigabytes 10] [--csv]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import polars as pl
from common import children_peak_gigabytes, data_parser

from isogloss.read.files.stream import zstd


def tweets(data: Path) -> Iterator[bytes]:
    """The stream sample without end, each time with other ids."""
    for copy in count():
        with zstd.open(data / "stream2017" / "tweets.jsonl.zst") as file:
            while lines := file.readlines(1 << 22):
                yield b"".join(lines).replace(b'"id_str":"', b'"id_str":"%d' % copy)


def table_rows(data: Path) -> Iterator[bytes]:
    """A table holds some fifteen times as many posts in a gigabyte."""
    posts = pl.read_parquet(data / "geocov19" / "posts.parquet")
    for copy in count():
        ids = pl.int_range(pl.len()) + copy * posts.height
        rows = posts.with_columns(id=ids, lang=pl.lit("en"))
        yield rows.write_csv(include_header=copy == 0).encode()


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--gigabytes", type=float, default=10)
    parser.add_argument("--csv", action="store_true", help="a table, in place of v1.1 JSON Lines")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        output, ledger = Path(folder, "posts.parquet"), Path(folder, "ledger.json")
        command = [sys.executable, "-m", "isogloss", "convert", "-", "-o", output]
        command += ["--ledger", ledger]
        start, size = time.perf_counter(), 0
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            for block in (table_rows if arguments.csv else tweets)(arguments.data):
                size += process.stdin.write(block)
                if size >= arguments.gigabytes * 1e9:
                    break
        seconds, kept = time.perf_counter() - start, json.loads(ledger.read_text())["kept"]
    peak = children_peak_gigabytes()
    print(f"{size / 1e9:.1f} GB, {kept:,} posts, {seconds:.0f} s, peak memory {peak:.2f} GB")


if __name__ == "__main__":
    main()
