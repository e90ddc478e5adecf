"""Starting up, and each command from start to end on a small file and a large one."""

from functools import partial
from pathlib import Path

from common import print_row
from timings_measure import python, seconds_of, titled_header
from timings_posts import SHAPES, SMALL, labelled

import isogloss
from isogloss.cli.app import COMMANDS

_TASKS = ("locate", "sentiment", "dialect", "topics")
_ROW_COMMANDS = ("convert", "geocode", "sentiment", "dialect", "locate")
JOBS = (
    *_ROW_COMMANDS,
    "topics",
    "analyze",
    "demo",
    *(f"{verb}-{task}" for verb in ("train", "evaluate") for task in _TASKS),
)
STARTS = {
    "import polars": ["-c", "import polars"],
    "import isogloss": ["-c", "import isogloss"],
    "isogloss --help": ["-m", "isogloss", "--help"],
}


def print_start(data: Path, folder: Path, posts: int, cases: list[str]) -> None:
    titled_header("Starting, best of five", "Command", "Seconds", "Times `import polars`")
    times = {name: python(*arguments, runs=5).seconds for name, arguments in STARTS.items()}
    slowest = max(COMMANDS, key=lambda name: python("-m", "isogloss", name, "--help"))
    times[f"isogloss {slowest} --help"] = python("-m", "isogloss", slowest, "--help", runs=5)[0]
    for name, seconds in times.items():
        print_row(f"`{name}`", seconds, seconds / times["import polars"])


def print_table(data: Path, folder: Path, posts: int, cases: list[str]) -> None:
    columns = f"{SMALL} posts", "Peak GB", "Function, once loaded", "Large", "Peak GB"
    titled_header(f"Commands; large is {posts:,} posts", "Command", *columns)
    for job in cases:
        name, *task = job.split("-")
        output = folder / (f"{job}.parquet" if job in _ROW_COMMANDS else job)
        command = partial(python, "-m", "isogloss", name, *task, "-o", output)
        if job == "demo":
            print_row("`demo`, on its own posts", "", "", "", *command()[:2])
            continue
        small, large = (_input(data, folder, job, count) for count in (SMALL, posts))
        call = partial(getattr(isogloss, name), *task, small, output=output)
        try:
            # The first call also compiles any kernel that is not cached yet.
            function = min(seconds_of(call) for _ in range(2))
            on_small = *command(small)[:2], function
        except isogloss.IsoglossError:
            on_small = "too few", "", ""
        print_row(f"`{' '.join([name, *task])}`", *on_small, *command(large)[:2])


def _input(data: Path, folder: Path, job: str, count: int) -> Path:
    task = job.partition("-")[2]
    if task:
        # A fifth as many: few people have more labels than that.
        posts = labelled(data, task, max(SMALL, count // 5))
    else:
        posts = SHAPES["arabic" if job == "dialect" else "ordinary"](data, count)
    posts.write_csv(folder / f"{count}.csv")
    return folder / f"{count}.csv"
