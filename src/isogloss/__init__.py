"""Where the authors of social-media posts are, what they talk about and how they feel."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from isogloss.errors import IsoglossError, IsoglossWarning

if TYPE_CHECKING:
    from isogloss.api import spark as spark
    from isogloss.api.analyze import analyze
    from isogloss.api.collect import collect
    from isogloss.api.convert import convert
    from isogloss.api.demo import demo
    from isogloss.api.dialect import dialect
    from isogloss.api.evaluate import evaluate
    from isogloss.api.geocode import geocode
    from isogloss.api.locate import locate
    from isogloss.api.sentiment import sentiment
    from isogloss.api.stream import stream
    from isogloss.api.topics import topics
    from isogloss.api.train import train

__all__ = [
    "IsoglossError",
    "IsoglossWarning",
    "analyze",
    "collect",
    "convert",
    "demo",
    "dialect",
    "evaluate",
    "geocode",
    "locate",
    "sentiment",
    "stream",
    "topics",
    "train",
]


def __getattr__(name: str) -> Any:
    # Each function loads on first use, so that importing the package stays immediate.
    if name == "spark":
        return import_module("isogloss.api.spark")
    if name in __all__:
        return getattr(import_module(f"isogloss.api.{name}"), name)
    raise AttributeError(f"module 'isogloss' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
