"""What the user asks of a stream, checked before anything is read."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from isogloss.analysis.plan import Plan
from isogloss.places.atlas import load_atlas
from isogloss.read.options import Settings, check_options
from isogloss.tasks.dialect import DialectScorer
from isogloss.tasks.locate import Locating
from isogloss.tasks.locate.asking import Asking
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN
from isogloss.tasks.sentiment import SentimentScorer
from isogloss.tasks.topics.finding import TopicFinding
from isogloss.tasks.topics.naming import Topic
from isogloss.tasks.topics.topics import TopicModel

# The options that name a file or a model's folder.
FILES = ("model", "sentiment_model", "dialect_model", "topic_model", "topic_keywords", "regions")


@dataclass(frozen=True)
class Choices:
    """Plain values, so that they can be sent to executors."""

    files: Mapping[str, Any]  # local paths, by the names in FILES; keywords may be a mapping
    reading: Mapping[str, Any]  # as `ReadOptions`
    signals: Any = None
    min_confidence: float = 0.8
    level: str = "city"
    period: str = "week"
    seed: int = 0


class Rules:
    """The choices with their models loaded: all that decides what becomes of a message."""

    def __init__(self, choices: Choices) -> None:
        self.asking = Asking("author", choices.min_confidence, choices.level)
        self.choices, files = choices, choices.files
        self.reading: Settings = check_options(choices.reading)
        atlas = load_atlas(files.get("regions"))
        self.plan = Plan(
            Locating(atlas, model=files.get("model"), signals=choices.signals, seed=choices.seed),
            TopicFinding(
                model=files.get("topic_model"),
                keywords=files.get("topic_keywords"),
                prefix="topic-",
            ),
            SentimentScorer(files.get("sentiment_model")),
            period=choices.period,
            given={name: _name(source) for name, source in files.items()}
            | {"filters": _filters(self.reading)},
        )
        self.dialect = DialectScorer(files.get("dialect_model"))
        self.topics = _topic_model(self.plan.finding)
        places = pl.concat([atlas.regions["region"], pl.Series([ELSEWHERE])]).unique().sort()
        self.regions = pl.concat([places, pl.Series([UNKNOWN])])  # what stored numbers refer to

    def identity(self) -> dict[str, str]:
        """A digest of each option that must not change while one output grows."""
        choices = self.choices
        options = {name: _content(choices.files.get(name)) for name in FILES}
        options |= {name: vars(self.reading)[name] for name in choices.reading}
        options = {n: v for n, v in options.items() if v != vars(Settings()).get(n)}
        options |= asdict(replace(choices, files={}, reading={}))
        options["signals"] = sorted(self.plan.locating.signals)
        options["regions"] = [options.get("regions"), self.regions.to_list()]
        if keywords := self.plan.finding.keywords:
            options["topic_keywords"] = list(keywords.lists.items())
        options["min_confidence"] = float(choices.min_confidence)
        return {
            name: _digest(json.dumps(value, default=str, sort_keys=True).encode())
            for name, value in options.items()
            if value not in ({}, [])
        }


def _topic_model(finding: TopicFinding) -> TopicModel | None:
    """A stream learns no topics, and describes a keyword topic by its keywords."""
    model = finding.start
    if layer := finding.keywords:
        named = [
            Topic(n, "keywords", words, [1.0] * len(words)) for n, words in layer.lists.items()
        ]
        model = model.plus(layer, named)
    return model if model.topics else None


def _name(source: Any) -> str:
    return "(in memory)" if isinstance(source, Mapping) else Path(source).resolve().name


def _filters(reading: Settings) -> dict[str, Any]:
    names = ("keyword", "lang", "since", "until", "min_followers", "max_followers")
    given = {name: value for name in names if (value := vars(reading)[name]) not in (None, [])}
    plain: dict[str, Any] = json.loads(json.dumps(given, default=str))
    return plain | ({} if reading.reposts else {"reposts": False})


def contents(source: Any) -> dict[str, bytes]:
    """The bytes of a file, under the name "", or of each file in a model's folder."""
    path = Path(source).expanduser()
    if path.is_file():
        return {"": path.read_bytes()}
    files = sorted(f for f in path.iterdir() if f.is_file() and not f.name.startswith("."))
    return {file.name: file.read_bytes() for file in files if file.suffix != ".md"}


def _content(source: Any) -> Any:
    if source is None or isinstance(source, Mapping):
        return None
    return [_digest(content) for content in contents(source).values()]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
