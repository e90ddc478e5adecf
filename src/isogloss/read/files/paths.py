"""The files that paths, folders and globs stand for."""

import glob
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path, PurePath
from typing import BinaryIO, NamedTuple

from isogloss.addresses import is_address
from isogloss.errors import IsoglossError
from isogloss.output import StrPath, expanded, local_path

STANDARD_INPUT = Path("-")


class InputPath(NamedTuple):
    path: Path
    named: bool  # False for a file found in a folder or by a glob, which may be anything


def expand(sources: Sequence[StrPath]) -> list[InputPath]:
    return [found for source in sources for found in _expand_one(local_path(source))]


def input_files(*sources: object) -> tuple[Path, ...]:
    """The local files among sources of any kind, by names that hold in any working folder."""
    parts = (part for s in sources for part in (s if isinstance(s, list | tuple) else [s]))
    paths = [part for part in parts if isinstance(part, str | PathLike) and not is_address(part)]
    return tuple(found.path.absolute() for found in expand(paths))


def check_outputs(source: object, *outputs: StrPath | None) -> None:
    check_spared(input_files(source), outputs)


def check_spared(inputs: Sequence[Path], outputs: Iterable[StrPath | None]) -> None:
    """Refuse to write over an input, since no output holds all that its input did."""
    written = [expanded(output) for output in outputs if output not in (None, "-")]
    for position, output in enumerate(written):
        if output.resolve() in [other.resolve() for other in written[:position]]:
            raise IsoglossError(f"{output}: is named for two outputs. Give each its own file.")
        if output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
            raise IsoglossError(f"{output}: is also an input, and would be lost. Write elsewhere.")


def opened(path: Path) -> AbstractContextManager[BinaryIO]:
    if sys.platform != "win32":
        # polars makes a read that waits, as on a quiet pipe, carry on waiting after Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
    return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")


def is_hidden(path: PurePath) -> bool:
    """Whether this is one of the files that systems and office programs leave beside data."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def _expand_one(path: Path) -> list[InputPath]:
    if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
        return [InputPath(path, named=True)]
    # A folder's own name may hold the characters that a glob uses.
    matches = [str(path)] if path.is_dir() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    if not matches:
        raise IsoglossError(f"{path}: no such file or folder. Check the path.")
    files = sorted({file for match in matches for file in _files_under(Path(match))})
    if not files:
        raise IsoglossError(f"{path}: this folder has no files. Check the path.")
    return [InputPath(file, named=False) for file in files]


def _files_under(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for file in path.rglob("*"):
        if file.is_file() and not is_hidden(file.relative_to(path)):
            yield file
