"""Keep the page's data within a number of bytes, whatever the input."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

T = TypeVar("T")


def as_json(value: Any) -> Markup:
    """JSON that cannot end the script element that holds it."""
    return htmlsafe_json_dumps(value, json.dumps, separators=(",", ":"), ensure_ascii=False)


def size_of(value: Any) -> int:
    return len(as_json(value).encode())


class Room:
    """The bytes that are left, and the parts that did not wholly fit."""

    def __init__(self, size: int) -> None:
        self.left = size
        self.omissions: list[str] = []

    def spend(self, part: T) -> T:
        """Count a part whose size is bounded in some other way."""
        self.left -= size_of(part)
        return part

    def take(self, items: Iterable[T], share: float, otherwise: str) -> list[T]:
        """Return the first items that fit in a share of what is left.

        `otherwise` says what the reader loses, with {} for the number of items kept.
        """
        kept: list[T] = []
        floor = self.left * (1 - share)
        for item in items:
            size = size_of(item) + 1
            if self.left - size < floor:
                self.omissions.append(otherwise.format(f"{len(kept):,}"))
                break
            self.left -= size
            kept.append(item)
        return kept
