"""What Spark's executors run: the same reader and step as the light engine's."""

import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from pyspark import SparkContext

from isogloss.cluster.stream.memory import MEMORY
from isogloss.cluster.stream.messages import ARRIVED, CHUNK_BYTES, Arrivals, MessageReader, Messages
from isogloss.cluster.stream.rules import Rules, contents
from isogloss.cluster.stream.step import Batch, Taken, step
from isogloss.scratch import temporary_folder

# A Python worker serves many tasks, and loads the models for the first.
_loaded: dict[str, Rules] = {}


class SentRules:
    """The rules on their way to executors, which need no copy of the user's files."""

    def __init__(self, rules: Rules, context: SparkContext) -> None:
        files, keywords = dict(rules.choices.files), rules.plan.finding.keywords
        files.pop("topic_keywords", None)
        self._files = context.broadcast({option: contents(path) for option, path in files.items()})
        lists = {"topic_keywords": keywords.lists} if keywords else {}
        self._choices, self._name = replace(rules.choices, files=lists), uuid.uuid4().hex

    def load(self) -> Rules:
        if self._name not in _loaded:
            _loaded.clear()
            with temporary_folder() as folder:
                for option, files in self._files.value.items():
                    for name, content in files.items():
                        (folder / option / name).parent.mkdir(exist_ok=True)
                        (folder / option / name).write_bytes(content)
                paths = {option: folder / option for option in self._files.value}
                _loaded[self._name] = Rules(
                    replace(self._choices, files={**self._choices.files, **paths})
                )
        return _loaded[self._name]

    def read(self, frames: Iterable[pl.DataFrame]) -> Iterator[Arrivals]:
        reader = MessageReader(self.load().reading)
        for frame in frames:
            chunk = np.cumsum(frame["value"].bin.size().fill_null(0)) // CHUNK_BYTES
            for part in frame.with_columns(chunk=chunk).partition_by("chunk", include_key=False):
                yield reader.read(Messages(*(column.to_list() for column in part)))

    def step(self, letters: Iterable[Mapping[str, Any]], batch: Batch) -> Taken:
        """Each letter holds `arrived` posts or `remembered` ones."""
        found = {"arrived": [ARRIVED.to_frame()], "remembered": [MEMORY.to_frame()]}
        for letter in letters:
            for kind, frame in letter.items():
                found[kind].append(frame)
        arrived, remembered = map(pl.concat, found.values())
        return step(arrived, remembered.sort("serial"), self.load(), batch)
