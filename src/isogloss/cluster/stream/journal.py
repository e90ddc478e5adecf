"""Commits: files and the position that they belong to take effect together, or not at all.

A commit is drafted in a folder of its own, laid out as the output is. It counts from the moment
that its position appears there. Its files then move into place, which a later run can finish.
"""

import io
import uuid
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass

import polars as pl

from isogloss.cluster.stream.position import Position
from isogloss.cluster.stream.shelf import Shelf
from isogloss.errors import IsoglossError

POSTS, DEAD, DELETED, REPORT, PERIODS = "posts", "dead", "deleted", "report", "periods"
MEMORY, TALLIES, NOTICES = "state/memory", "state/tallies", "state/notices"
_DRAFTS, _POSITIONS = "state/drafts", "state/positions"
_SEAL = "position.json"


@dataclass(frozen=True)
class Draft:
    shelf: Shelf
    folder: str
    position: Position  # as it will be after the commit

    def write(self, name: str, content: bytes) -> None:
        self.shelf.write(f"{self.folder}/{name}", content)

    def add(self, folder: str, table: pl.DataFrame, name: str = "part-0") -> None:
        if table.height:
            content = io.BytesIO()
            table.write_parquet(content, compression="lz4" if "state/" in folder else "zstd")
            self.write(f"{folder}/{name}.parquet", content.getvalue())


class Journal:
    def __init__(self, shelf: Shelf, identity: dict[str, str]) -> None:
        self.shelf, saved = shelf, shelf.names(_POSITIONS)
        self.position = self._read(f"{_POSITIONS}/{saved[-1]}") if saved else Position(identity)
        taken = [name for name in (POSTS, DEAD, DELETED, PERIODS, REPORT) if shelf.names(name)]
        if taken and not (saved or shelf.names(_DRAFTS)):
            raise IsoglossError(
                f"{shelf}: has {taken[0]}/, but no stream's state to go on from. Choose a new "
                "folder with -o."
            )
        earlier = self.position.identity
        for name in sorted({*earlier, *identity}, key=lambda name: (name != "topic", name)):
            if earlier.get(name) != identity.get(name):
                option = name if name == "topic" else "--" + name.replace("_", "-")
                raise IsoglossError(
                    f"{shelf}: this stream was started with another {option}, and its rows would "
                    "not compare. Give the same as then, or a new folder with -o."
                )

    def recover(self, has_happened: Callable[[Position], bool] = lambda _: True) -> None:
        """Finish the commit that a run was killed in, if it counts, and drop other drafts."""
        for name in self.shelf.names(_DRAFTS):
            folder = f"{_DRAFTS}/{name}"
            if _SEAL in self.shelf.names(folder):
                position = self._read(f"{folder}/{_SEAL}")
                is_next = position.number == self.position.number + 1
                is_next &= position.identity == self.position.identity
                if is_next and has_happened(position):
                    self.apply(Draft(self.shelf, folder, position))
            self.shelf.remove(folder)

    def draft(self) -> Draft:
        position = deepcopy(self.position)
        position.number += 1
        return Draft(self.shelf, f"{_DRAFTS}/{uuid.uuid4().hex}", position)

    def commit(self, draft: Draft) -> None:
        self.seal(draft)
        self.apply(draft)

    def seal(self, draft: Draft) -> None:
        draft.write(f".{_SEAL}", draft.position.as_json())
        self.shelf.check_held()
        self.shelf.move(f"{draft.folder}/.{_SEAL}", f"{draft.folder}/{_SEAL}")

    def apply(self, draft: Draft) -> None:
        shelf, number = self.shelf, f"{draft.position.number:010}"
        for folder, name in list(self._files(draft.folder)):
            if folder:
                is_part = name.startswith("part-")
                target = f"{folder[1:]}/{number}-{name}" if is_part else f"{folder[1:]}/{name}"
                shelf.move(f"{draft.folder}{folder}/{name}", target)
        shelf.move(f"{draft.folder}/{_SEAL}", f"{_POSITIONS}/{number}.json")
        self.position = draft.position
        shelf.remove(draft.folder)
        self.drop_before(_POSITIONS, draft.position.number)

    def files(self, folder: str, since: int = 0) -> list[str]:
        """The files in a folder that commits from `since` on have brought."""
        return [f"{folder}/{name}" for name in self.shelf.names(folder) if name >= f"{since:010}"]

    def drop_before(self, folder: str, number: int) -> None:
        for name in self.shelf.names(folder):
            if name < f"{number:010}":
                self.shelf.remove(f"{folder}/{name}")

    def drop_tallies(self) -> None:
        """Remove what only the periods that are no longer kept had need of."""
        opened = self.position.opened
        for name in self.shelf.names(TALLIES):
            if name.removeprefix("period=") not in opened:
                self.shelf.remove(f"{TALLIES}/{name}")
        self.drop_before(NOTICES, min(opened.values(), default=self.position.number))

    def _files(self, root: str, folder: str = "") -> Iterator[tuple[str, str]]:
        for name in self.shelf.names(root + folder):
            if self.shelf.is_folder(f"{root}{folder}/{name}"):
                yield from self._files(root, f"{folder}/{name}")
            else:
                yield folder, name

    def _read(self, name: str) -> Position:
        try:
            return Position.of(self.shelf.read(name))
        except (ValueError, KeyError, TypeError) as error:
            raise IsoglossError(
                f"{self.shelf}/{name}: cannot be read ({error}). Restore it, or start again in a "
                "new folder."
            ) from error
