"""The time and peak memory of `isogloss topics` on a million posts.

    python benchmarks/topics_memory.py DATA

The posts are those of geocov19 over and over, with a number added to each author and text.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl
from common import children_peak_gigabytes, data_parser, timed


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    arguments = parser.parse_args()
    posts = pl.read_parquet(arguments.data / "geocov19" / "posts.parquet").lazy()
    rounds = -(-arguments.posts // posts.select(pl.len()).collect().item())
    copies = (posts.select("created_at", pl.col("author", "text") + f" {n}") for n in range(rounds))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.parquet")
        pl.concat(copies).head(arguments.posts).sink_parquet(source)
        command = [sys.executable, "-m", "isogloss", "topics", source, "-o", folder]
        seconds, _ = timed(subprocess.check_call, command)
    peak = children_peak_gigabytes()
    print(f"{arguments.posts:,} posts, {seconds:.0f} s, peak memory {peak:.2f} GB")


if __name__ == "__main__":
    main()
