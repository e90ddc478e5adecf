"""Counting a file's bytes before and after unpacking, to show progress and to stop a bomb."""

from isogloss.progress import Advance
from isogloss.read.files.stream import Stream
from isogloss.read.limits import MAX_EXPANSION, check_expansion

_SIP_BYTES = 8192


class Meter:
    def __init__(self, advance: Advance) -> None:
        self._advance = advance
        self._packed = self._unpacked = 0

    def packed(self, size: int) -> None:
        self._packed += size
        self._advance(size)

    def unpacked(self, size: int) -> bool:
        """Return whether to unpack on without parsing, which reaches the limit far sooner."""
        self._unpacked += size
        check_expansion(self._unpacked, self._packed)
        return self._unpacked > MAX_EXPANSION * self._packed


class Sips:
    """Feeds a decompressor little at a time, so that what was read is close to what was used."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        return self._stream.read(min(size, _SIP_BYTES))
