"""The manual's pages, and the code and links in them."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Block(NamedTuple):
    language: str
    code: str
    output: str | None  # what the page says that it prints, in a `text` block right after it


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    found = tokens(page)
    for token, after in zip(found, [*found[1:], None], strict=True):
        language = "sh" if token.type == "code_block" else token.info
        if language in ("sh", "python"):
            shown = after.content if after and after.info == "text" else None
            yield Block(language, token.content, shown)


def commands(code):
    """Return the words of each command, without the variables that are set for it."""
    lines = (shlex.split(line, comments=True) for line in code.replace("\\\n", " ").splitlines())
    for words in lines:
        while words and re.match(r"[A-Z_]+=", words[0]):
            del words[0]
        if words:
            yield words


def links(page):
    for token in tokens(page):
        for child in token.children or ():
            if child.type in ("link_open", "image"):
                yield child.attrs.get("href") or child.attrs["src"]


def anchors(page):
    found = tokens(page)
    titles = (found[at + 1].content for at, t in enumerate(found) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
