"""An X archive's files: JSON assigned to a variable, with the account named in files beside."""

import hashlib
import json
import re
from pathlib import PurePath

import polars as pl

from isogloss.read.cells import key, with_keys
from isogloss.read.files.unpack import Document
from isogloss.read.layouts.json_cells import json_fields
from isogloss.read.limits import UnreadableError

_ASSIGNMENT = re.compile(rb"\s*(?:window\.YTD|Grailbird\.data)\.(\w+)[\w.]*\s*=")
_POSTS = re.compile(rb"tweets?|community_tweet|tweets_\d+_\d+")
_OPENING = 80  # characters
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
    if notes := _long_posts(document.beside("note-tweet.js")):
        # A pattern, because it selects nothing where no record has the field.
        cut = pl.col(f"^{key('tweet.full_text')}$").str.extract(r"(?s)^(.*)…")
        cells[key("tweet.note_tweet.text")] = _opening(cut).replace_strict(notes, default=None)
    return b"\n" * assignment[0].count(b"\n") + start[assignment.end() :], cells


def _long_posts(script: bytes) -> dict[str, str]:
    """Return whole texts by their openings, since they do not say which tweet they belong to."""
    field = key("noteTweet.core.text")
    fields = json_fields(frozenset([field]))
    notes = with_keys(fields.cells(fields.scan(script.partition(b"=")[2], last=True)), [field])
    text = pl.col(field)
    openings = notes.select(opening=_opening(text), text=text).drop_nulls().unique()
    return dict(openings.filter(pl.col("opening").is_unique(), pl.col("opening") != "").rows())


def _opening(text: pl.Expr) -> pl.Expr:
    """Only the tweet starts with those replied to, and links and entities may differ."""
    unsure = r"^(@\w+\s+)+|https?://\S+|&\w+;|[&<>\s]"
    return text.str.replace_all(unsure, "").str.head(_OPENING)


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
