"""`isogloss stream` as a process of its own, and what a reader of its folder sees meanwhile."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

import polars as pl
from cluster.servers.spark import spark_environment


@contextmanager
def running(*arguments):
    command = [sys.executable, "-m", "isogloss", "stream", *map(str, arguments)]
    # A pipe that nobody reads would fill with Spark's log.
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, env=os.environ | spark_environment(), stderr=log)
        process.said = lambda: os.pread(log.fileno(), 1 << 24, 0).decode()
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def wait_until(holds, process, seconds=600):
    deadline = time.monotonic() + seconds
    while not holds():
        assert process.poll() is None, process.said()
        assert time.monotonic() < deadline, process.said()
        time.sleep(0.005)


def written(folder):
    """How many posts the folder has. None may be there twice, and no file half."""
    if not any(folder.glob("posts/*")):
        return 0
    ids = pl.read_parquet(folder / "posts", columns=["id"])["id"]
    assert ids.is_unique().all()
    return len(ids)
