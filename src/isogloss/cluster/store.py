"""Files in any store that Spark is set up for, reached through Hadoop's own clients."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

from isogloss.addresses import is_address
from isogloss.cluster.session import spark_faults
from isogloss.errors import IsoglossError
from isogloss.output import StrPath
from isogloss.read.files.paths import expand, is_hidden
from isogloss.scratch import temporary_folder

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


# What Hadoop's jobs leave beside their results. The second holds rows that were never committed.
_BOOKKEEPING = {"_SUCCESS", "_temporary", "_spark_metadata"}
_ADVICE = "Check the address, that the store is running, and HADOOP_CONF_DIR."


class StoredFile(NamedTuple):
    address: str
    size: int
    named: bool  # False for a file found in a folder or by a glob


def address_of(path: StrPath) -> str:
    """A plain path is local, as it is without Spark, whatever the cluster's default store."""
    return path if is_address(path) else f"file:{Path(path).expanduser().absolute().as_posix()}"


def literal(address: str) -> str:
    """Keep Spark's readers from taking a file's name for a glob."""
    return re.sub(r"[][{}*?\\]", r"\\\g<0>", address)


def file_key(uri: str) -> str:
    """The same text for every way of writing one file's URI."""
    parts = urlsplit(uri)
    return parts.netloc + unquote(parts.path)


class Store:
    def __init__(self, session: "SparkSession") -> None:
        context: Any = session.sparkContext
        self._jvm, self._settings = context._jvm, context._jsc.hadoopConfiguration()
        self._reached: set[str] = set()

    def _open(self, path: StrPath) -> tuple[Any, Any]:
        # A store's root needs its slash.
        address = re.sub(r"^[^/]+//[^/]+$", r"\g<0>/", address_of(path))
        with spark_faults(f"{path}: cannot be reached", _ADVICE):
            place = self._jvm.org.apache.hadoop.fs.Path(address)
            system = place.getFileSystem(self._settings)
            if (root := system.getUri().toString()) not in self._reached:
                system.exists(place)
                self._reached.add(root)
        # The local store would leave a hidden checksum beside each file, soon out of date.
        system = system.getRawFileSystem() if system.getScheme() == "file" else system
        return system, system.makeQualified(place)

    def key(self, path: StrPath) -> str:
        return file_key(self._open(path)[1].toUri().toString())

    def exists(self, path: StrPath) -> bool:
        system, place = self._open(path)
        return bool(system.exists(place))

    def make_folder(self, path: StrPath) -> bool:
        system, place = self._open(path)
        return bool(system.mkdirs(place))

    def is_folder(self, path: StrPath) -> bool:
        system, place = self._open(path)
        return bool(system.isDirectory(place))

    def names(self, folder: StrPath) -> list[str]:
        system, place = self._open(folder)
        return sorted(status.getPath().getName() for status in system.listStatus(place))

    def delete(self, path: StrPath) -> None:
        system, place = self._open(path)
        system.delete(place, True)

    def write(self, path: StrPath, content: bytes) -> None:
        system, place = self._open(path)
        stream = system.create(place)
        try:
            stream.write(bytearray(content))
        finally:
            stream.close()

    def replace(self, source: str, target: str) -> None:
        """Hadoop renames neither over a file nor into a folder that is missing."""
        system, place = self._open(target)
        system.delete(place, False)
        system.mkdirs(place.getParent())
        self.move([(source, target)])

    def files(self, source: StrPath) -> list[StoredFile]:
        """The files that a file, folder or glob stands for, in the order that they are read."""
        if not is_address(source):
            return [StoredFile(address_of(p), p.stat().st_size, n) for p, n in expand([source])]
        system, place = self._open(source)
        if system.isFile(place):
            return [StoredFile(place.toString(), system.getFileStatus(place).getLen(), True)]
        is_folder = system.exists(place)
        matches = [system.getFileStatus(place)] if is_folder else system.globStatus(place)
        found = {file for match in matches or () for file in self._under(system, match.getPath())}
        if not found:
            cause = "this folder has no files" if matches else "no such file or folder"
            raise IsoglossError(f"{source}: {cause}. Check the address.")
        return sorted(found, key=lambda file: PurePosixPath(file.address))

    def _under(self, system: Any, root: Any) -> Iterator[StoredFile]:
        listing, start = system.listFiles(root, True), len(root.toString()) + 1
        while listing.hasNext():
            status = listing.next()
            address = status.getPath().toString()
            within = PurePosixPath(address[start:])
            if not is_hidden(within) and _BOOKKEEPING.isdisjoint(within.parts):
                yield StoredFile(address, status.getLen(), False)

    def head(self, path: StrPath, size: int) -> bytes:
        system, place = self._open(path)
        stream = system.open(place)
        try:
            return bytes(stream.readNBytes(size))
        finally:
            stream.close()

    @contextmanager
    def fetched(self, address: str) -> Iterator[Path]:
        """Give a local copy of a small file, or of a model's folder."""
        system, place = self._open(address)
        if not system.exists(place):
            raise IsoglossError(f"{address}: no such file or folder. Check the address.")
        with temporary_folder() as folder:
            copy = folder / place.getName()
            system.copyToLocalFile(False, place, self._open(copy)[1], True)
            yield copy

    def upload(self, file: Path, folder: str) -> None:
        system, place = self._open(folder)
        system.copyFromLocalFile(False, self._open(file)[1], place)

    def move(self, moves: list[tuple[str, str]]) -> None:
        """Make all the moves, or undo those that were made."""
        made: list[tuple[Any, Any, Any]] = []
        try:
            for source, target in moves:
                (system, before), after = self._open(source), self._open(target)[1]
                if not system.rename(before, after):
                    raise IsoglossError(f"{target}: cannot be written. Check its permissions.")
                made.append((system, after, before))
        except BaseException:
            for system, after, before in reversed(made):
                system.rename(after, before)
            raise
