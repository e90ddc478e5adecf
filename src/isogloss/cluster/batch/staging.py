"""Outputs at an address: written under a hidden name, and renamed when whole."""

import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from isogloss.addresses import is_address
from isogloss.cluster.session import spark_faults
from isogloss.cluster.store import Store
from isogloss.errors import IsoglossError
from isogloss.output import StrPath, staged_folder
from isogloss.scratch import temporary_folder


@contextmanager
def stored_folder(store: Store, folder: StrPath, replaces: Collection[str] = ()) -> Iterator[Path]:
    """As `staged_folder`, for an address too."""
    if not is_address(folder):
        with staged_folder(folder, replaces) as scratch:
            yield scratch
        return
    with partial_folder(store, folder, replaces) as partial, temporary_folder() as local:
        yield local
        for name in {*replaces, *(file.name for file in local.iterdir())}:
            if store.is_folder(f"{folder}/{name}"):
                raise IsoglossError(f"{folder}/{name}: is a folder. Move it, or change -o.")
        for file in local.iterdir():
            store.upload(file, partial)


@contextmanager
def stored_file(store: Store, path: StrPath) -> Iterator[StrPath]:
    """Give a local path to write in place of an address. A local path stays as it is."""
    if not is_address(path):
        yield path
        return
    folder, _, name = path.rpartition("/")
    if not name or store.is_folder(path):
        raise IsoglossError(f"{path}: is a folder. Name a file in it.")
    with stored_folder(store, f"{folder}/") as scratch:
        yield scratch / name


@contextmanager
def partial_folder(store: Store, folder: str, stale: Collection[str] = ()) -> Iterator[str]:
    """Give a hidden folder in the store, whose entries replace their namesakes in `folder`, and
    those named in `stale`, only if the block ends well."""
    base = folder.removesuffix("/")
    partial, fault = f"{base}/.partial-{uuid.uuid4().hex}", f"{folder}: cannot write in this folder"
    is_new = not store.exists(folder)
    with spark_faults(fault, "Choose another with -o."):
        if not ((is_new or store.is_folder(folder)) and store.make_folder(f"{partial}/new")):
            raise IsoglossError(f"{fault}. Choose another with -o.")
    try:
        yield f"{partial}/new"
        names = store.names(f"{partial}/new")
        # All old entries leave first, so that old and new are never seen together.
        old = [name for name in sorted({*names, *stale}) if store.exists(f"{base}/{name}")]
        store.move(
            [(f"{base}/{name}", f"{partial}/old-{name}") for name in old]
            + [(f"{partial}/new/{name}", f"{base}/{name}") for name in names]
        )
    finally:
        store.delete(partial)
