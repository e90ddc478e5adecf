"""Bytes read once from start to end, whose first few can be looked at beforehand."""

import io
import lzma
import shutil
import sys
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from isogloss.read.limits import MIB
from isogloss.scratch import temporary_folder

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
    """Where the data breaks off or is damaged, the stream ends early and `broke` is set.

    `on_read` is told the size of each piece. While it returns true, the stream reads ahead.
    """

    def __init__(
        self,
        file: Any,
        on_read: Callable[[int], bool | None] | None = None,
        *,
        on_disk: bool = False,
    ) -> None:
        self._file, self._on_read, self._on_disk = file, on_read, on_disk
        self._ahead: deque[bytes] = deque()
        self.broke = False
        self.head = self.read(HEAD_BYTES)
        self._ahead.appendleft(self.head)

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1, /) -> bytes:
        """Return `size` bytes, or a block, and fewer only at the end."""
        size, pieces = BLOCK_BYTES if size < 0 else size, []
        while size > 0 and (self._ahead or self._fetch(size)):
            piece = self._ahead.popleft()
            if len(piece) > size:
                self._ahead.appendleft(piece[size:])
            pieces.append(piece[:size])
            size -= len(piece)
        return b"".join(pieces)

    def _fetch(self, size: int) -> bool:
        while not self.broke:
            try:
                # `read` would throw away what it had decompressed when it meets the damage.
                piece = self._file.read1(size)
            except DAMAGE:
                if self._on_disk:
                    raise
                self.broke = True
                break
            if piece:
                self._ahead.append(piece)
            if not (piece and self._on_read and self._on_read(len(piece))):
                break
        return bool(self._ahead)

    @contextmanager
    def seekable_file(self) -> Iterator[IO[bytes]]:
        """Give the whole content as a file, for the formats that keep their index at the end."""
        if self._on_disk:
            self._file.seek(0)
            yield self._file
            return
        with temporary_folder() as folder, (folder / "copy").open("w+b") as copy:
            shutil.copyfileobj(self, copy, BLOCK_BYTES)
            copy.seek(0)
            yield copy
