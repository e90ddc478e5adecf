"""Rotating JSON Lines files. The one being written is hidden, so readers see whole files only."""

import mmap
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from isogloss.errors import IsoglossError

ROTATE_MINUTES, ROTATE_POSTS = 10.0, 200_000


class Files:
    def __init__(
        self,
        folder: Path,
        source: str,
        *,
        rotate_minutes: float = ROTATE_MINUTES,
        rotate_posts: int = ROTATE_POSTS,
    ) -> None:
        self._folder, self._source = folder, source
        self._seconds, self._most = 60 * rotate_minutes, rotate_posts
        self._partial = folder / f".{source}.partial"
        self._held, self._begun = 0, 0.0

    @contextmanager
    def opened(self) -> Iterator[None]:
        with ExitStack() as stack:
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(self._folder / f".{self._source}.lock", timeout=0))
            except Timeout:
                raise IsoglossError(
                    f"{self._folder}: another collector is writing here. Stop it, or change -o."
                ) from None
            except OSError as error:
                cause = "it is a file" if self._folder.is_file() else error.strerror
                raise IsoglossError(
                    f"{self._folder}: cannot write in this folder ({cause}). Change -o."
                ) from None
            self._finish()  # what a killed collector left
            stack.callback(self._finish)
            yield

    def send(self, authors: Sequence[str], lines: Sequence[bytes]) -> None:
        """Return once the lines are on the disk."""
        while lines:
            room = self._most - self._held
            self._append(lines[:room])
            lines = lines[room:]
            if self._held == self._most:
                self._finish()
        if self._held and time.monotonic() - self._begun >= self._seconds:
            self._finish()

    def _append(self, lines: Sequence[bytes]) -> None:
        if not self._held:
            self._begun = time.monotonic()
        with self._partial.open("ab") as file:
            file.write(b"\n".join(lines) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._held += len(lines)

    def _finish(self) -> None:
        self._held = 0
        if self._partial.exists() and self._cut_to_whole_lines():
            name = f"{self._source}-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z.jsonl"
            self._partial.rename(self._folder / name)
        self._partial.unlink(missing_ok=True)

    def _cut_to_whole_lines(self) -> int:
        if not self._partial.stat().st_size:
            return 0
        with self._partial.open("r+b") as file:
            with mmap.mmap(file.fileno(), 0) as content:
                size = content.rfind(b"\n") + 1
            return file.truncate(size)
