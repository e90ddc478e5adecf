"""Bytes read once from start to end, whose first few can be looked at beforehand."""

import io
import lzma
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from isogloss.read.limits import MIB

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["DAMAGE", "Stream", "zstd"]

BLOCK_BYTES = 4 * MIB
HEAD_BYTES = 512
DAMAGE = (
    *(EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError),
    *(zipfile.BadZipFile, tarfile.TarError),
)


class Stream(io.RawIOBase):
    """Where the data breaks off or is damaged, the stream ends early and `broke` is set."""

    def __init__(self, file: Any, on_read: Callable[[int], None], *, on_disk: bool = False) -> None:
        self._file, self._on_read, self._on_disk = file, on_read, on_disk
        self.broke = False
        self._unread = b""
        self._unread = self.head = self.read(HEAD_BYTES)

    def readable(self) -> bool:
        return True

    def read(self, size: int = BLOCK_BYTES, /) -> bytes:
        pieces = [self._unread[:size]] if self._unread else []
        self._unread = self._unread[size:]
        size -= sum(map(len, pieces))
        # `read` would throw away what it had decompressed when it meets the damage.
        while size > 0 and not self.broke:
            try:
                piece = self._file.read1(size)
            except DAMAGE:
                if self._on_disk:
                    raise
                self.broke = True
                break
            if not piece:
                break
            self._on_read(len(piece))
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)

    @contextmanager
    def seekable_file(self) -> Iterator[IO[bytes]]:
        """Give the whole content as a file, for the formats that keep their index at the end."""
        if self._on_disk:
            self._file.seek(0)
            yield self._file
            return
        with tempfile.NamedTemporaryFile(prefix="isogloss-") as copy:
            shutil.copyfileobj(self, copy, BLOCK_BYTES)
            copy.seek(0)
            yield copy.file
