"""What all benchmarks share: their command line, their clocks and their Markdown tables."""

import argparse
import os
import resource
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from isogloss import IsoglossWarning

RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def data_parser(description: str | None, *, splits: bool = False) -> argparse.ArgumentParser:
    """Return a parser whose first argument is the data folder, and hush the library's cautions."""
    warnings.simplefilter("ignore", IsoglossWarning)
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    folder = os.environ.get("ISOGLOSS_DATA")
    parser.add_argument(
        "data",
        nargs="?" if folder else None,
        type=Path,
        default=folder,
        help="the data folder; ISOGLOSS_DATA may name it instead",
    )
    if splits:
        parser.add_argument("--split", choices=["dev", "test"], default="test")
    return parser


def seeded_parser(description: str | None) -> argparse.ArgumentParser:
    parser = data_parser(description, splits=True)
    parser.add_argument("--seeds", type=int, default=3)
    return parser


def run_parts(description: str | None, *parts: Callable[[Path], None]) -> None:
    """Run the parts that the command line names, or all of them."""
    parser, by_name = data_parser(description), {part.__name__: part for part in parts}
    parser.add_argument("parts", nargs="*", help=", ".join(by_name))
    arguments = parser.parse_args()
    for name in arguments.parts or by_name:
        by_name[name](arguments.data)


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """Return the seconds that a call takes, and its result."""
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    return min(timed(work)[0] for _ in range(repeats))


def children_peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * RSS_UNIT / 1e9


def print_row(*cells: object, digits: int = 2) -> None:
    written = (f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(written), "|", flush=True)


def print_header(*columns: str) -> None:
    print()
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 2) -> None:
    print_header(*header)
    for cells in rows:
        print_row(*cells, digits=digits)


def show(title: str, rows: list[dict[str, Any]] | pl.DataFrame, digits: int = 2) -> None:
    table = pl.DataFrame(rows)
    print(f"\n{title}")
    print_table(table.columns, table.rows(), digits)
