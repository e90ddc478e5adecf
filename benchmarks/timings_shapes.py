"""Each Python function on awkward collections, beside the same function on ordinary posts."""

import sys
from functools import partial
from pathlib import Path

import polars as pl
from common import print_row
from timings_measure import python, seconds_of, titled_header
from timings_posts import SHAPES, SMALL, ordinary

import isogloss

FUNCTIONS = ("convert", "geocode", "sentiment", "dialect", "topics", "locate", "analyze")


def print_table(data: Path, folder: Path, posts: int, cases: list[str]) -> None:
    titled_header(f"Functions on {posts:,} posts", "Posts", *FUNCTIONS, "Peak GB")
    small = folder / "small.parquet"
    ordinary(data, SMALL, geotagged=pl.lit(True)).write_parquet(small)
    for shape in cases:
        path = folder / f"{shape}.parquet"
        SHAPES[shape](data, posts).write_parquet(path)
        taken = python(__file__, small, path)
        print_row(shape, *taken.printed.split(), taken.gigabytes)


def _time_functions(small: Path, path: Path) -> None:
    # Loading is timed elsewhere.
    seconds_of(partial(isogloss.analyze, small, output=path.with_suffix("")))
    for name in FUNCTIONS:
        options = {}
        if name in ("topics", "analyze"):
            period = "day" if path.stem == "years-of-days" else "week"
            options = {"output": path.with_suffix(f".{name}"), "period": period}
        try:
            print(f"{seconds_of(partial(getattr(isogloss, name), path, **options)):.2f}")
        except isogloss.IsoglossError:
            print("refused")


if __name__ == "__main__":
    _time_functions(*map(Path, sys.argv[1:]))
