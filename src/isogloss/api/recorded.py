"""The options of `analyze`, as run.json records them.

A result is handed on, so it holds files' names and not the folders that they were in.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from isogloss.methods import Settings, setting_pairs

_NOT_FILTERS = ("column", "timezone", "date_order", "encoding")


def file_names(**sources: Any) -> dict[str, str]:
    return {
        option: Path(source).resolve().name if isinstance(source, str | PathLike) else "(in memory)"
        for option, source in sources.items()
        if source is not None
    }


def without_folders(setting: Settings) -> dict[str, str]:
    return {name: Path(value).name or value for name, value in setting_pairs(setting)}


def filters(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if name not in _NOT_FILTERS}
    return {name: plain(value) for name, value in given.items() if value not in (None, [], ())}


def plain(value: Any) -> Any:
    if isinstance(value, str | int | None):
        return value
    return list(map(str, value)) if isinstance(value, Sequence) else str(value)
