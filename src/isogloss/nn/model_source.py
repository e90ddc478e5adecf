"""Telling a model's folder from its name on the hub, so that a mistyped path is no download."""

import re
from pathlib import Path

from isogloss.errors import IsoglossError

_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def local_folder(name: str, option: str, example: str) -> Path | None:
    """Return None for OWNER/NAME, unless OWNER is a folder here."""
    folder = Path(name).expanduser()
    if folder.exists():
        return folder
    if not _HUB_NAME.fullmatch(name) or folder.parent.exists():
        raise IsoglossError(
            f"{option}: no such folder. Give a model's folder, or its full name on the hub, "
            f"such as {example}."
        )
    return None
