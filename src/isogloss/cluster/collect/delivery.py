"""What an output provides, and when to stop writing to it."""

import math
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol


class Output(Protocol):
    def opened(self) -> AbstractContextManager[None]: ...

    def send(self, authors: Sequence[str], lines: Sequence[bytes]) -> None: ...


class Quota:
    def __init__(self, posts: int | None, seconds: float | None) -> None:
        self._posts, self._seconds = posts or math.inf, seconds or math.inf
        self.sent, self._begun = 0, time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._begun

    @property
    def is_met(self) -> bool:
        return self.sent >= self._posts or self.elapsed >= self._seconds

    def start(self) -> None:
        self._begun = time.monotonic()

    def allowed(self, posts: int) -> int:
        return int(min(posts, self._posts - self.sent))
