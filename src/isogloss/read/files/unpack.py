"""Take off compression and open archives, told by their first bytes and never by name."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from isogloss.progress import Advance
from isogloss.read import limits
from isogloss.read.files.meter import Meter, Sips
from isogloss.read.files.paths import STANDARD_INPUT, InputPath, is_hidden, opened
from isogloss.read.files.sheet_size import check_sheets
from isogloss.read.files.stream import DAMAGE, Stream, zstd

# Reddit's dumps are written with a 2 GiB window, which decoders refuse unless told.
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": partial(zstd.open, options=_LONG_WINDOW),
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@dataclass(frozen=True)
class Document:
    """One file's content, with all packing taken off."""

    path: str
    named: bool
    stream: Stream
    beside: Callable[[str], bytes]  # the start of a file in the same folder, or nothing
    is_workbook: bool = False


def documents(source: InputPath, advance: Advance) -> Iterator[Document]:
    path, piped = source.path, source.path == STANDARD_INPUT
    meter = Meter(advance)
    with opened(path) as file:
        stream = Stream(file, meter.packed, on_disk=not piped and file.seekable())
        name = "standard input" if piped else str(path)
        beside = partial(_read_beside, path.parent)
        yield from _unpack(Document(name, source.named, stream, beside), meter, 0)


def _unpack(document: Document, meter: Meter, layers: int) -> Iterator[Document]:
    if layers > limits.MAX_PACKING_LAYERS:
        raise limits.LimitError(
            f"packed in more layers than the limit of {limits.MAX_PACKING_LAYERS}. Unpack it first."
        )
    for inner in _open_layer(document, meter):
        if inner.is_workbook or inner is document:
            yield inner
        else:
            yield from _unpack(inner, meter, layers + 1)


def _open_layer(document: Document, meter: Meter) -> Iterator[Document]:
    stream = document.stream
    opener = next((o for magic, o in _DECOMPRESSORS.items() if re.match(magic, stream.head)), None)
    if opener:
        with opener(Sips(stream)) as file:
            yield replace(document, stream=Stream(file, meter.unpacked))
    elif stream.head.startswith(b"PK\x03\x04"):
        yield from _zip_members(document, meter)
    elif stream.head[257:263] in (b"ustar\0", b"ustar "):
        yield from _tar_members(document)
    else:
        yield document


def _zip_members(document: Document, meter: Meter) -> Iterator[Document]:
    with document.stream.seekable_file() as file:
        try:
            archive = zipfile.ZipFile(file)
        except DAMAGE:
            raise limits.UnreadableError(
                "this zip or xlsx file is cut off or damaged. Copy or download it again."
            ) from None
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        size = sum(member.file_size for member in members)
        limits.check_expansion(size, file.seek(0, 2))
        if _WORKBOOK_PARTS & set(archive.namelist()):
            _check_workbook_size(size)
            with suppress(RuntimeError, *DAMAGE):  # which reading the workbook then reports
                check_sheets(archive)
            file.seek(0)
            yield replace(document, stream=Stream(file, on_disk=True), is_workbook=True)
            return
        for member in members:
            path = PurePosixPath(member.filename)
            if member.is_dir() or is_hidden(path):
                continue
            meter.packed(member.compress_size)
            try:
                content = archive.open(member)
            except (RuntimeError, *DAMAGE) as error:
                raise limits.UnreadableError(
                    f"cannot open {path} in it ({error}). Unzip it first."
                ) from None
            beside = partial(_read_beside, zipfile.Path(archive, member.filename).parent)
            yield Document(f"{document.path}/{path}", False, Stream(content), beside)


def _tar_members(document: Document) -> Iterator[Document]:
    with suppress(tarfile.TarError), tarfile.open(fileobj=document.stream, mode="r|") as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            if member.isfile() and not member.issparse() and not is_hidden(path):
                stream = Stream(archive.extractfile(member))
                yield Document(f"{document.path}/{path}", False, stream, lambda _: b"")


def _check_workbook_size(size: int) -> None:
    if size > limits.MAX_WORKBOOK_BYTES:
        raise limits.LimitError(
            f"this workbook's decompressed size passes the limit of "
            f"{limits.MAX_WORKBOOK_BYTES // limits.MIB} MiB. Save the sheet as CSV."
        )


def _read_beside(folder: Any, name: str) -> bytes:
    """`folder` is on disk or in a zip file."""
    if not (folder / name).is_file():
        return b""
    with (folder / name).open("rb") as file:
        return bytes(file.read(limits.MAX_RECORD_BYTES))
