"""Files in any store that Spark is set up for, reached through Hadoop's own clients."""

import re
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

from isogloss.addresses import is_address
from isogloss.errors import IsoglossError
from isogloss.output import StrPath, staged_folder
from isogloss.read.files.paths import expand, is_hidden
from isogloss.scratch import temporary_folder

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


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

    def _open(self, path: StrPath) -> tuple[Any, Any]:
        place = self._jvm.org.apache.hadoop.fs.Path(address_of(path))
        system = place.getFileSystem(self._settings)
        # The local store would leave a hidden checksum beside each file, soon out of date.
        system = system.getRawFileSystem() if system.getScheme() == "file" else system
        return system, system.makeQualified(place)

    def key(self, path: StrPath) -> str:
        return file_key(self._open(path)[1].toUri().toString())

    def exists(self, path: StrPath) -> bool:
        system, place = self._open(path)
        return bool(system.exists(place))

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
        self._move([(source, target)])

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
            if not is_hidden(PurePosixPath(address[start:])):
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

    @contextmanager
    def staged(self, folder: StrPath, replaces: Collection[str] = ()) -> Iterator[Path]:
        """As `staged_folder`, for an address too."""
        if not is_address(folder):
            with staged_folder(folder, replaces) as scratch:
                yield scratch
            return
        with self.partial(folder) as partial, temporary_folder() as local:
            yield local
            system, place = self._open(partial)
            for file in local.iterdir():
                if self.is_folder(f"{folder}/{file.name}"):
                    raise IsoglossError(
                        f"{folder}/{file.name}: is a folder. Move it, or change -o."
                    )
                system.copyFromLocalFile(False, self._open(file)[1], place)

    @contextmanager
    def staged_file(self, path: StrPath) -> Iterator[StrPath]:
        """Give a local path to write in place of an address. A local path stays as it is."""
        if not is_address(path):
            yield path
            return
        folder, _, name = path.rpartition("/")
        with self.staged(folder) as scratch:
            yield scratch / name

    @contextmanager
    def partial(self, folder: StrPath) -> Iterator[str]:
        """Give a hidden folder in the store, whose entries replace their namesakes in `folder`
        only if the block ends well."""
        folder = address_of(folder).rstrip("/")
        partial = f"{folder}/.partial-{uuid.uuid4().hex}"
        system, place = self._open(partial)
        if system.isFile(self._open(folder)[1]) or not system.mkdirs(
            self._open(f"{partial}/new")[1]
        ):
            raise IsoglossError(f"{folder}: cannot write in this folder. Choose another with -o.")
        try:
            yield f"{partial}/new"
            names = self.names(f"{partial}/new")
            # All old entries leave first, so that old and new are never seen together.
            old = [name for name in names if self.exists(f"{folder}/{name}")]
            self._move(
                [(f"{folder}/{name}", f"{partial}/old-{name}") for name in old]
                + [(f"{partial}/new/{name}", f"{folder}/{name}") for name in names]
            )
        finally:
            system.delete(place, True)

    def _move(self, moves: list[tuple[str, str]]) -> None:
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
