"""The time and peak memory of `isogloss topics` on a million posts.

    python benchmarks/topics_memory.py DATA

The posts are those of geocov19 over and over, with a number added to each author and text.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=os.environ.get("ISOGLOSS_DATA"))
    parser.add_argument("--posts", type=int, default=1_000_000)
    arguments = parser.parse_args()
    posts = pl.read_parquet(arguments.data / "geocov19" / "posts.parquet").lazy()
    rounds = -(-arguments.posts // posts.select(pl.len()).collect().item())
    copies = (posts.select("created_at", pl.col("author", "text") + f" {n}") for n in range(rounds))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.parquet")
        pl.concat(copies).head(arguments.posts).sink_parquet(source)
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "isogloss", "topics", source, "-o", folder], check=True
        )
        seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit
    print(f"{arguments.posts:,} posts, {seconds:.0f} s, peak memory {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
