"""The output folder's few operations, on a local disk. Names are relative, with slashes."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from isogloss.errors import IsoglossError
from isogloss.scratch import naming_full_disk

LOCK = "state/lock"


class Shelf(Protocol):
    def held(self) -> AbstractContextManager[None]:
        """Keep other runs out."""

    def check_held(self) -> None: ...

    def names(self, folder: str) -> list[str]:
        """The entries that are not hidden, in order; none if there is no such folder."""

    def is_folder(self, name: str) -> bool: ...

    def read(self, name: str) -> bytes: ...

    def write(self, name: str, content: bytes) -> None: ...

    def move(self, source: str, target: str) -> None:
        """Make a file appear whole under its new name."""

    def remove(self, name: str) -> None: ...


def in_use(folder: object) -> IsoglossError:
    return IsoglossError(f"{folder}: another run is writing here. Stop it, or change -o.")


class LocalShelf:
    def __init__(self, folder: Path) -> None:
        self.folder, self._is_released = folder, False

    def __str__(self) -> str:
        return str(self.folder)

    @contextmanager
    def held(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.folder / LOCK, timeout=0)
        try:
            (self.folder / LOCK).parent.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise in_use(self) from None
        except OSError as error:
            raise IsoglossError(
                f"{self}: cannot write in this folder ({error.strerror}). Choose another with -o."
            ) from error
        self._is_released = False
        try:
            with naming_full_disk(self.folder, "Free some, and run the same command again."):
                yield
        finally:
            self._is_released = True
            lock.release()

    def check_held(self) -> None:
        """A batch that Spark still runs after its call has ended must not commit."""
        if self._is_released:
            raise in_use(self)

    def names(self, folder: str) -> list[str]:
        path = self.folder / folder
        return visible([entry.name for entry in path.iterdir()] if path.is_dir() else [])

    def is_folder(self, name: str) -> bool:
        return (self.folder / name).is_dir()

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def write(self, name: str, content: bytes) -> None:
        with self._made(name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def move(self, source: str, target: str) -> None:
        (self.folder / source).replace(self._made(target))

    def remove(self, name: str) -> None:
        path = self.folder / name
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)

    def _made(self, name: str) -> Path:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self.folder / name


def visible(names: list[str]) -> list[str]:
    """Spark leaves checksums and markers beside its files."""
    return sorted(name for name in names if not name.startswith((".", "_")))
