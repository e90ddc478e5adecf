"""A source that this process cannot open, and that brings its own reader."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from isogloss.read.collection import Collection


class SelfReading(ABC):
    @abstractmethod
    def read(self, **options: Any) -> "Collection":
        """Takes the options of `read_posts`."""

    @abstractmethod
    def beginning(self) -> Any:
        """Return a local source with the same columns, or None if none is cheap to make."""
