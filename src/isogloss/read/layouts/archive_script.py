"""An X archive's files: JSON assigned to a variable, with the account named in files beside."""

import hashlib
import json
import re
from pathlib import PurePath

import polars as pl

from isogloss.read.cells import key
from isogloss.read.files.unpack import Document
from isogloss.read.limits import UnreadableError

_ASSIGNMENT = re.compile(rb"\s*(?:window\.YTD|Grailbird\.data)\.(\w+)[\w.]*\s*=")
_POSTS = re.compile(rb"tweets?|community_tweet|tweets_\d+_\d+")
_OWNER_FIELDS = {
    "archive.account_id": ("account.js", "accountId"),
    "archive.username": ("account.js", "username"),
    "archive.location": ("profile.js", "location"),
}


def open_script(start: bytes, document: Document) -> tuple[bytes, dict[str, pl.Expr]]:
    """Return the text without its assignment, and cells to add to each record."""
    assignment = _ASSIGNMENT.match(start)
    if not assignment:
        return start, {}
    if not _POSTS.fullmatch(assignment[1]):
        raise UnreadableError("this part of an X archive holds no public posts. Give tweets.js.")
    owner = {
        name: _member(document.beside(file), member)
        for name, (file, member) in _OWNER_FIELDS.items()
    }
    owner["archive.folder"] = _folder_name(document)
    cells = {key(name): pl.lit(value, pl.String) for name, value in owner.items()}
    return b"\n" * assignment[0].count(b"\n") + start[assignment.end() :], cells


def _member(script: bytes, name: str) -> str:
    found = re.search(
        rf'"{name}"\s*:\s*("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{{4}})*")',
        script.decode(errors="replace"),
    )
    return (
        str(json.loads(found[1], strict=False)).encode(errors="replace").decode() if found else ""
    )


def _folder_name(document: Document) -> str:
    # One folder is one person, even where nothing says who.
    folder = str(PurePath(document.path).parent).encode(errors="replace")
    return "archive-" + hashlib.sha256(folder).hexdigest()[:8]
