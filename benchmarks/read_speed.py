"""Reading v1.1 JSON Lines, beside `json.loads` on each line into a pandas frame.

python benchmarks/read_speed.py [DATA_FOLDER] [--copies 4] [--runs 3]
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl
import read_baseline
from common import data_parser, print_table, timed

import isogloss
from isogloss.read.files.stream import zstd


def write_copies(data: Path, path: Path, copies: int, *, broken_line: bool = False) -> None:
    """Write the stream sample several times over, each time with other ids."""
    with zstd.open(data / "stream2017" / "tweets.jsonl.zst") as file:
        sample = file.read()
    with path.open("wb") as out:
        for copy in range(copies):
            out.write(sample.replace(b'"id_str":"', b'"id_str":"%d' % copy))
            if broken_line and copy == 0:
                out.write(sample[:500] + b"\n")


def run(output: Path, *arguments: object) -> pl.DataFrame:
    subprocess.run([sys.executable, *map(str, arguments), output], check=True, capture_output=True)
    return pl.read_parquet(output, columns=["id"])


def best_times(readers: dict[str, Callable[[], Any]], runs: int) -> dict[str, float]:
    """Take turns, so that a busy spell slows every reader alike."""
    times: dict[str, list[float]] = {name: [] for name in readers}
    for _ in range(runs):
        rows = set()
        for name, read in readers.items():
            seconds, table = timed(read)
            rows.add(len(table))
            times[name].append(seconds)
        assert len(rows) == 1, f"the readers kept different numbers of posts: {rows}"
    return {name: min(taken) for name, taken in times.items()}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--copies", type=int, default=4, help="185 MB and 52,752 posts each")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clean, broken = Path(folder, "clean.jsonl"), Path(folder, "broken.jsonl")
        write_copies(arguments.data, clean, arguments.copies)
        write_copies(arguments.data, broken, arguments.copies, broken_line=True)
        output = Path(folder, "posts.parquet")
        calls = {
            "json.loads and pandas": lambda: read_baseline.with_pandas(clean),
            "isogloss.convert": lambda: isogloss.convert(clean),
            "with one broken line": lambda: isogloss.convert(broken),
        }
        commands = {
            "read_baseline.py": lambda: run(output, read_baseline.__file__, clean),
            "isogloss convert": lambda: run(output, "-m", "isogloss", "convert", clean, "-o"),
        }
        for readers in (calls, commands):
            times = best_times(readers, arguments.runs)
            baseline = next(iter(times.values()))
            rows = [(name, seconds, baseline / seconds) for name, seconds in times.items()]
            print_table(["reader", "seconds", "times as fast"], rows)


if __name__ == "__main__":
    main()
