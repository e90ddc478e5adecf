"""The command line of the places benchmarks, and their way to the peers."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from common import data_parser

PEERS = ("Carmen 2", "local-geocode")


def arguments(description: str | None) -> argparse.Namespace:
    parser = data_parser(description, splits=True)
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
