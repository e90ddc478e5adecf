"""The files that paths, folders and globs stand for."""

import glob
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path, PurePath
from typing import NamedTuple

from isogloss.errors import IsoglossError
from isogloss.output import StrPath

STANDARD_INPUT = Path("-")


class InputPath(NamedTuple):
    path: Path
    named: bool  # False for a file found in a folder or by a glob, which may be anything


def expand(sources: Sequence[StrPath]) -> list[InputPath]:
    return [found for source in sources for found in _expand_one(Path(source).expanduser())]


def check_outputs(source: object, *outputs: StrPath | None) -> None:
    """Refuse to write over an input, since no output holds all that its input did."""
    sources = source if isinstance(source, list | tuple) else [source]
    inputs = expand([path for path in sources if isinstance(path, str | PathLike)])
    written = [Path(output) for output in outputs if output not in (None, "-")]
    for position, output in enumerate(written):
        if output.resolve() in [other.resolve() for other in written[:position]]:
            raise IsoglossError(f"{output}: is named for two outputs. Give each its own file.")
        if output.exists() and any(p.exists() and p.samefile(output) for p, _ in inputs):
            raise IsoglossError(f"{output}: is also an input, and would be lost. Write elsewhere.")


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
