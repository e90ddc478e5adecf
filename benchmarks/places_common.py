"""The command line and the output that the places benchmarks share."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import polars as pl

PEERS = ("Carmen 2", "local-geocode")


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    data = os.environ.get("ISOGLOSS_DATA")
    parser.add_argument("data", type=Path, nargs="?" if data else None, default=data)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument(
        "--peers", default=sys.executable, help="a Python 3.11 that has carmen and local-geocode"
    )
    return parser.parse_args()


def run_peer(python: str, task: str, batches: list[list[Any]]) -> dict[str, Any]:
    """Return the `load` time, each batch's `seconds`, and the last batch's `places`."""
    command = [python, Path(__file__).with_name("places_peers.py"), task]
    done = subprocess.run(
        command, input=json.dumps(batches), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(done.stdout)


def show(title: str, rows: list[dict[str, Any]] | pl.DataFrame) -> None:
    with pl.Config(
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=200,
        fmt_str_lengths=60,
        float_precision=2,
    ):
        print(f"\n{title}\n\n{pl.DataFrame(rows)}", flush=True)
