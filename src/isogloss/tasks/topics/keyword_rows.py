"""The ways of laying out topics and keywords. Each gives pairs of a name and a cell of keywords."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

Pair = tuple[str, str]
Row = Sequence[str]

_NAME_HEADER = re.compile(r"(?i)(topic|theme|category|label|subject|name|group)s?([ _]?name)?")
_WORDS_HEADER = re.compile(
    r"(?i)(search[ _]?)?(key[ _-]?word|word|term|phrase|hashtag|query)(s|\(s\))?[ _]?(\d*|list)"
)
_NAMED = re.compile(r"([^,;\t|:=：]+)[:=：](?!//)(.*)")
REMARK = re.compile(r"(#+\s|#+$|//|---|```|sep=.$)")
_BULLET = re.compile(r"([-*•–]|\d+[.)])\s+")
_SEPARATORS = "\t;|,"


def pairs_in_lines(text: str) -> Iterator[Pair]:
    """Lines of `name: keywords`, which may run on over further lines; or else a table."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")
    tables = [
        list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
        for separator in _SEPARATORS
    ]
    if table := next((rows for rows in tables if _header(rows)), None):
        return pairs_in_rows(table)
    laid_out = [line for line in text.split("\n") if not REMARK.match(line.strip())]
    lines = [line.strip() for line in laid_out if line.strip()]
    if any(_NAMED.match(line) for line in lines):
        return _in_records(list(_named_lines(laid_out)))
    separator = next((s for s in _SEPARATORS if all(s in line for line in lines)), ",")
    return pairs_in_rows(list(csv.reader(lines, delimiter=separator, skipinitialspace=True)))


def pairs_in_rows(rows: Sequence[Row]) -> Iterator[Pair]:
    """A table with a column of names, and one or more of keywords."""
    rows = [[cell.strip() for cell in row] for row in rows]
    rows = [row for row in rows if any(row) and not REMARK.match(row[0])]
    if not (header := _header(rows)):
        if all(sum(map(bool, row)) == 1 for row in rows):
            yield from _named_lines(["".join(row) for row in rows])
            return
        # Topics across the top would look just the same as topics down the side.
        if not all(len(row) == 2 for row in rows) or not any("," in row[1] for row in rows):
            raise ValueError("a table needs the headers topic and keywords")
        yield from ((name, words) for name, words in rows)
        return
    at, names, columns = header
    name, width = "", max(n for n, cell in enumerate(rows[at]) if cell) + 1
    for row in rows[at + 1 :]:
        if row != rows[at]:
            if any(row[width:]) and width - 1 not in columns:
                raise ValueError(f"the row {', '.join(row)} has more cells than the header")
            # A blank name is a merged cell, and cells past the header are unquoted keywords.
            name = "".join(row[names : names + 1]) or name
            yield name, ",".join(cell for n, cell in enumerate(row) if n in columns or n >= width)


def _header(rows: Sequence[Row]) -> tuple[int, int, list[int]] | None:
    """The header's row, its column of names and its columns of keywords."""
    for at, row in enumerate(rows):
        names, words = (
            [n for n, cell in enumerate(row) if pattern.fullmatch(cell.strip())]
            for pattern in (_NAME_HEADER, _WORDS_HEADER)
        )
        if names and words:
            return at, names[0], words
    return None


def _in_records(pairs: list[Pair]) -> Iterator[Pair]:
    """YAML may also list records: `name: vaccines`, and then `keywords: jab`."""
    if not _header([[key for key, _ in pairs]]):
        yield from pairs
        return
    name = ""
    for key, content in pairs:
        if _NAME_HEADER.fullmatch(key.strip()):
            name, content = content, ""
        elif not _WORDS_HEADER.fullmatch(key.strip()):
            raise ValueError(f"{key} is neither a topic's name nor its keywords")
        if name or content:
            yield name, content


def _named_lines(lines: Sequence[str]) -> Iterator[Pair]:
    name, is_list, is_open = None, False, False
    margin = None  # of the first line that goes on from a name
    for line, indent, after_gap in _with_layout(lines):
        bullet = _BULLET.match(line)
        content = re.sub(r"\s+#\s.*", "", line[bullet.end() :] if bullet else line)
        if named := _NAMED.match(content):
            name, content = named[1], named[2].strip()
            is_list, margin = not content, None
        else:
            margin = margin or (indent, after_gap and not is_open)
            # A line set apart from the keywords above it is a name that lacks its colon.
            is_apart = indent < margin[0] or after_gap > margin[1]
            if name is None or not (bullet or ((is_list or is_open) and not is_apart)):
                raise ValueError(f"the line '{line}' names no topic")
        # After bullets, a line without one is more likely a name that lacks its colon.
        is_list &= bool(named or not bullet)
        is_open = content.endswith((",", "،", ";"))
        yield name or "", content


def _with_layout(lines: Sequence[str]) -> Iterator[tuple[str, bool, bool]]:
    """Yield each written line, whether it is indented, and whether a blank line precedes it."""
    for before, line in pairwise(["", *lines]):
        if line.strip():
            yield line.strip(), line[0].isspace(), not before.strip()
