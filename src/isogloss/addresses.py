"""Addresses in a cluster's stores, such as hdfs://host/folder, as against local paths."""

import re
from typing import TypeGuard

from isogloss.errors import IsoglossError

# One letter before the colon is a Windows drive.
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/")


def is_address(path: object) -> TypeGuard[str]:
    return isinstance(path, str) and bool(_SCHEME.match(path))


def refuse_address(path: object) -> None:
    """For code that reaches local files only."""
    if is_address(path):
        raise IsoglossError(
            f"{path}: is an address, and only Spark reaches those. Add --spark MASTER if the "
            "command has it ('local[*]' runs on this machine), or give a local path."
        )
