"""Posts per second, for the benchmarks of the bundled classifiers."""

import time
from collections.abc import Callable

import polars as pl
from common import print_header


def print_speeds(runs: dict[str, tuple[Callable[[pl.Series], object], pl.Series]]) -> None:
    """Time each function on its texts, best of three. The ratio is of the first to each."""
    print_header("method", "posts a second", "ratio", "CPU µs a post")
    first = None
    for name, (score, texts) in runs.items():
        score(texts.head(100))
        times = []
        for _ in range(3):
            wall, cpu = time.perf_counter(), time.process_time()
            score(texts)
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        wall, cpu = (each / len(texts) for each in min(times))
        first = first or wall
        print(f"| {name} | {1 / wall:,.0f} | {wall / first:.1f} | {1e6 * cpu:.1f} |", flush=True)
