"""`analyze --spark` against the number of posts and of executors, as in the DeepGeoloc paper.

python benchmarks/spark_scale.py DATA_FOLDER [--runs 2:1000000 2:10000000] [--figure FILE.png]

A run is EXECUTORS:POSTS. Each executor is a process of its own with one core and a 1 GB heap. The
posts are those of million.py, as JSON Lines, so ten million need 25 GB of disk.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import psutil
from common import data_parser, print_header, print_row
from million import collection

from isogloss.compare.figures.canvas import groups, panels

RUNS = ("1:200000", "2:200000", "1:1000000", "2:1000000", "2:10000000")


def analyze(files: list[Path], executors: int, out: Path) -> dict[str, float]:
    """Return the seconds, and the peak resident GB of the driver's two processes."""
    master = f"local-cluster[{executors},1,1024]"
    command = [sys.executable, "-m", "isogloss", "analyze", *files, "-o", out, "--spark", master]
    start, python, jvm = time.perf_counter(), 0, 0
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as driver:
        while driver.poll() is None:
            with suppress(psutil.Error):
                python = max(python, driver.memory_info().rss)
                # The executors are the JVM's children, and not the driver's own.
                jvm = max(jvm, sum(child.memory_info().rss for child in driver.children()))
            time.sleep(0.1)
        if driver.returncode:
            sys.exit(driver.stderr.read())
    return {"seconds": time.perf_counter() - start, "python": python / 1e9, "jvm": jvm / 1e9}


def draw(table: pl.DataFrame, path: Path) -> None:
    figure, (timing, memory) = panels("isogloss analyze on Spark", 2, size=(4.8, 3.4))
    table = table.with_columns(pl.col("posts") / 1e6, driver=pl.col("python") + pl.col("jvm"))
    for name, colour, line in groups(table.sort("executors", "posts"), "executors"):
        timing.loglog(line["posts"], line["seconds"], "o-", color=colour, label=name)
        memory.semilogx(line["posts"], line["driver"], "o-", color=colour)
    timing.set(xlabel="million posts", ylabel="seconds")
    memory.set(xlabel="million posts", ylabel="the driver's peak GB", ylim=(0, None))
    timing.legend(title="executors", frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--runs", nargs="+", default=RUNS, metavar="EXECUTORS:POSTS")
    parser.add_argument("--keep", type=Path, help="a folder in which the posts stay for next time")
    parser.add_argument("--figure", type=Path)
    arguments, rows = parser.parse_args(), []
    print_header("Executors", "Posts", "Seconds", "Driver's Python, GB", "Driver's JVM, GB")
    with tempfile.TemporaryDirectory() as name:
        for executors, posts in (map(int, run.split(":")) for run in arguments.runs):
            files = collection(arguments.data, arguments.keep or Path(name), posts)
            run = analyze(files, executors, Path(name, "out"))
            print_row(executors, f"{posts:,}", round(run["seconds"]), run["python"], run["jvm"])
            rows.append({"executors": executors, "posts": posts} | run)
    if arguments.figure:
        draw(pl.DataFrame(rows), arguments.figure)


if __name__ == "__main__":
    main()
