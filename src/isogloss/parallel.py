"""Run a function over batches, or several jobs, on every core."""

import ctypes
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

import polars as pl
from threadpoolctl import threadpool_limits

T = TypeVar("T")
R = TypeVar("R")

# Each worker holds a batch, so this bounds memory on large machines.
MAX_WORKERS = 8


def map_batches(function: Callable[[T], R], batches: Iterable[T]) -> Iterator[R]:
    """Yield results in order, reading only as far ahead as there are workers.

    Threads suffice, because polars and the compiled kernels release the interpreter lock.
    """
    workers = min(pl.thread_pool_size(), MAX_WORKERS)
    # Matrix products that each start threads of their own would fight over the same cores.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[R]] = deque()
        for batch in batches:
            pending.append(pool.submit(function, batch))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def together(*jobs: Callable[[], Any]) -> list[Any]:
    """Return the results of jobs that do not depend on each other. List the longest first."""
    with ThreadPoolExecutor(min(pl.thread_pool_size(), MAX_WORKERS)) as pool:
        started = [pool.submit(copy_context().run, job) for job in jobs]
        return [job.result() for job in started]


def give_back() -> None:
    """Return freed memory to the system, between the stages of a run. glibc keeps what a thread
    has freed for that thread alone; other allocators have no such call."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
