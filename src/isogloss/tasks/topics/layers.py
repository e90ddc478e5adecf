"""The layers that give topics to posts. Each adds ids after the one before."""

from dataclasses import dataclass
from typing import Any, Protocol, Self

from isogloss.methods import load_method
from isogloss.tasks.topics.methods import METHODS
from isogloss.tasks.topics.methods.base import Floats, Ints, TopicMethod
from isogloss.tasks.topics.vocabulary import Arrays, Vocabulary
from isogloss.text.tokens import Tokens


class Layer(Protocol):
    @property
    def size(self) -> int: ...

    def assign(self, tokens: Tokens) -> Ints:
        """Return each post's topic within this layer, or -1 to leave it to the others."""

    def saved(self) -> tuple[dict[str, Any], Arrays]: ...

    @classmethod
    def restored(cls, settings: dict[str, Any], arrays: Arrays) -> Self: ...


@dataclass(frozen=True)
class LearnedLayer:
    size: int
    name: str
    settings: dict[str, Any]
    method: TopicMethod
    vocabulary: Vocabulary
    shares: Floats  # (words,) of the posts that it learned from
    posts: int

    def assign(self, tokens: Tokens) -> Ints:
        return self.method.assign(self.vocabulary.documents(tokens))

    def saved(self) -> tuple[dict[str, Any], Arrays]:
        words, arrays = self.vocabulary.saved()
        arrays |= {f"method.{key}": array for key, array in self.method.arrays.items()}
        own = {
            "size": self.size,
            "method": self.name,
            "settings": self.settings,
            "posts": self.posts,
        }
        return own | words, arrays | {"shares": self.shares}

    @classmethod
    def restored(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        name, size, given = settings["method"], settings["size"], settings["settings"]
        method = load_method(name, METHODS, "The model's method")(topics=size, **given)
        method.arrays = {
            key.removeprefix("method."): array
            for key, array in arrays.items()
            if key.startswith("method.")
        }
        vocabulary = Vocabulary.restored(settings, arrays)
        return cls(size, name, given, method, vocabulary, arrays["shares"], settings["posts"])
