"""Each method in a new process, on 100 posts and then on more, beside its task's default."""

import sys
import time
from pathlib import Path

import polars as pl
from common import print_row
from timings_measure import python, titled_header
from timings_posts import SMALL, labelled

import isogloss
from isogloss import classify
from isogloss.tasks.locate import methods as locators
from isogloss.tasks.topics import methods as topic_methods

# Each task's default is its first.
_TASKS = {
    "locate": locators.METHODS,
    "sentiment": classify.METHODS,
    "topics": topic_methods.METHODS,
}
METHODS = {method: task for task, methods in _TASKS.items() for method in methods}
_TIMED_ELSEWHERE = {"gcn", "deepgeoloc", "encoder", "lda", "nmf", "ctm", "sntm"}
_SETTINGS = {
    "encoder": "name=sentence-transformers/all-MiniLM-L6-v2",
    "ctm": "cache=off",
    "sntm": "cache=off",
}


def print_table(data: Path, folder: Path, posts: int, cases: list[str]) -> None:
    count, defaults = posts // 10, {}
    columns = f"{SMALL} posts, with loading", f"{count:,} posts", "Times the default", "Peak GB"
    titled_header("Methods", "Task", "Method", *columns, cpu=True)
    for method in cases:
        task, sizes = METHODS[method], (SMALL,) if method in _TIMED_ELSEWHERE else (SMALL, count)
        paths = [folder / f"{size}.parquet" for size in sizes]
        for size, path in zip(sizes, paths, strict=True):
            labelled(data, task, size).write_parquet(path)
        taken = python(__file__, method, *paths)
        small, *large = map(float, taken.printed.split())
        if large and method == next(iter(_TASKS[task])):
            defaults[task] = large[0]
        ratio = large[0] / defaults[task] if large and task in defaults else ""
        print_row(task, f"`{method}`", small, *(large or [""]), ratio, taken.gigabytes, digits=1)


def _run(method: str, path: Path) -> None:
    task, options = METHODS[method], {"method": method, "setting": _SETTINGS.get(method)}
    if task == "sentiment":
        isogloss.train(task, path, output=path.with_name(method), **options)
    elif method == "sntm":
        posts = pl.read_parquet(path).with_columns(label=pl.col("text").str.contains("#"))
        isogloss.topics(posts, label_column="label", **options)
    else:
        getattr(isogloss, task)(path, **options)


if __name__ == "__main__":
    spent = 0.0
    for path in sys.argv[2:]:
        _run(sys.argv[1], Path(path))
        print(time.process_time() - spent)
        spent = time.process_time()
