"""Time and peak memory of a process or a call, for timings.py."""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from typing import NamedTuple

from common import RSS_UNIT, print_header

# A process's peak starts from its parent's, so a small parent stands between.
_PARENT = """import os, subprocess, sys, time
start = time.perf_counter()
_, status, used = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
taken = time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss
print(*taken, file=open(sys.argv[1], "w"))
sys.exit(status != 0)"""


class Taken(NamedTuple):
    seconds: float
    gigabytes: float
    printed: str


def _cpu_clock() -> bool:
    return os.environ.get("TIMINGS_CLOCK") == "cpu"


def python(*arguments: object, runs: int = 1) -> Taken:
    """Run a new interpreter, and return the fastest of `runs`."""
    return min(_once([sys.executable, *map(str, arguments)]) for _ in range(runs))


def _once(command: list[str]) -> Taken:
    with tempfile.NamedTemporaryFile("r") as note:
        parent = [sys.executable, "-S", "-c", _PARENT, note.name]
        done = subprocess.run([*parent, *command], capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{' '.join(command)}\n{done.stderr}")
        wall, cpu, peak = map(float, note.read().split())
    return Taken(cpu if _cpu_clock() else wall, peak * RSS_UNIT / 1e9, done.stdout)


def seconds_of(call: Callable[[], object]) -> float:
    clock = time.process_time if _cpu_clock() else time.perf_counter
    with warnings.catch_warnings(action="ignore"):
        start = clock()
        call()
        return clock() - start


def titled_header(title: str, *columns: str, cpu: bool = False) -> None:
    print(f"\n{title}, in {'CPU ' * (cpu or _cpu_clock())}seconds")
    print_header(*columns)
