"""Reading the user's topics and their keywords, as people type them or a spreadsheet saves them."""

import csv
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np
import polars as pl

from isogloss.errors import IsoglossError
from isogloss.output import StrPath
from isogloss.read.small_file import small_file_content
from isogloss.tasks.topics.keyword_rows import REMARK, Pair, pairs_in_lines, pairs_in_rows
from isogloss.text.tokens import PUNCTUATION, URL, tokenize

Keywords = StrPath | Mapping[str, Sequence[str] | str]

MAX_BYTES = 1 << 20
MAX_TOPICS, MAX_KEYWORDS, MAX_PHRASE = 200, 5000, 6
_EXAMPLE = "Write a line for each topic, such as: vaccines: vaccin*, jab, side effects"
_BETWEEN = re.compile(r"[,;|\n\t،؛，、；]|\s+OR\s+|\s+/\s+|\s+(?=[#@])")
_OPERATOR = re.compile(r"\s(AND|NOT|NEAR)\s")
_ONLY_OPERATOR = "the only operator is a closing *"
_AROUND = "\"'“”‘’„«». "
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\u200e\u200f\ufeff]")


def read_keywords(source: Keywords) -> dict[str, list[str]]:
    """Return each topic's keywords by its name, in the order given."""
    where = "--keywords" if isinstance(source, Mapping) else f"--keywords {source}"
    try:
        lists = _gathered(_in_mapping(source) if isinstance(source, Mapping) else _in_file(source))
        _check(lists)
    except (ValueError, csv.Error) as error:
        raise IsoglossError(f"{where}: {error}. {_EXAMPLE}") from None
    return lists


def _in_file(path: StrPath) -> Iterator[Pair]:
    content = small_file_content(Path(path).expanduser(), MAX_BYTES)
    if not isinstance(content, str):
        return (pair for sheet in content for pair in pairs_in_rows(sheet))
    bare = "\n".join("" if REMARK.match(line) else line for line in content.splitlines())
    if bare.lstrip().startswith(("{", "[")):
        return _in_mapping(json.loads(bare, object_pairs_hook=_without_repeats))
    return pairs_in_lines(content)


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a name is given twice")
    return dict(pairs)


def _in_mapping(given: object) -> Iterator[Pair]:
    if not isinstance(given, Mapping):
        raise ValueError("not an object of topics' names and lists of keywords")
    for name, words in given.items():
        listed = words if isinstance(words, list | tuple) else [words]
        if not all(isinstance(word, str | int) for word in listed):
            raise ValueError(f"{name} has something other than a list of keywords")
        yield str(name), ",".join(map(str, listed))


def _gathered(pairs: Iterator[Pair]) -> dict[str, list[str]]:
    lists: dict[str, dict[str, None]] = {}
    spellings: dict[str, str] = {}
    for name, cell in pairs:
        name, cell = (normalize("NFKC", _UNSEEN.sub("", text)) for text in (name, cell))
        name = " ".join(name.split()).strip(_AROUND)
        if operator := _OPERATOR.search(cell):
            raise ValueError(f"{operator[0].strip()} is not understood: {_ONLY_OPERATOR}")
        words = (
            " ".join(word.split()).strip(_AROUND + "[]()").lower() for word in _BETWEEN.split(cell)
        )
        own = lists.setdefault(spellings.setdefault(name.casefold(), name), {})
        own |= dict.fromkeys(filter(None, words))
    return {name: list(words) for name, words in lists.items()}


def _check(lists: dict[str, list[str]]) -> None:
    words = [word for own in lists.values() for word in own]
    if not words:
        raise ValueError("has no keywords")
    if len(lists) > MAX_TOPICS or len(words) > MAX_KEYWORDS:
        raise ValueError(f"is past the limit of {MAX_TOPICS} topics or {MAX_KEYWORDS:,} keywords")
    for name, own in lists.items():
        if not name:
            raise ValueError(f"{', '.join(own[:3])} is under no topic's name")
        if not own:
            raise ValueError(f"the topic {name} has no keywords")
    tokens = tokenize(pl.Series(words))
    rows = tokens.rows[~np.isin(tokens.kinds, (PUNCTUATION, URL))]
    for word, size in zip(words, np.bincount(rows, minlength=len(words)), strict=True):
        if not size:
            raise ValueError(f"{word} has no word to look for")
        if word.count(" ") >= MAX_PHRASE:
            raise ValueError(f"'{word}' is too long for a phrase. Put commas between keywords")
        if ": " in word:
            raise ValueError(f"'{word}' has a colon. Give each topic a line and a plain name")
        if "*" in word[:-1] or word.startswith("-"):
            raise ValueError(f"{word} is not understood: {_ONLY_OPERATOR}")
