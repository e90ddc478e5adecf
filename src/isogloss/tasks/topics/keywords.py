"""Topics that the user defines by lists of words and phrases."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from isogloss.errors import warn
from isogloss.stats.sparse import from_entries
from isogloss.tasks.topics.methods.base import NO_TOPIC, Ints
from isogloss.tasks.topics.phrases import Phrases
from isogloss.tasks.topics.vocabulary import Arrays
from isogloss.text.tokens import Tokens


@dataclass(frozen=True)
class KeywordLayer:
    lists: dict[str, list[str]]  # by the topic's name

    @property
    def size(self) -> int:
        return len(self.lists)

    def assign(self, tokens: Tokens) -> Ints:
        """A post goes to the topic of which it has the most keywords; on a tie, to the first."""
        topics = np.repeat(np.arange(self.size), [len(words) for words in self.lists.values()])
        owners = from_entries(np.arange(len(topics)), topics, 1, (len(topics), self.size))
        found = (self._phrases.presence(tokens) @ owners).toarray()
        return np.where(found.any(axis=1), found.argmax(axis=1), NO_TOPIC).astype(np.int32)

    def warn_of_unmet(self, tokens: Tokens) -> None:
        """A list typed without commas reads as one phrase, and would find nothing unnoticed."""
        is_met = iter(self._phrases.presence(tokens).sum(axis=0) > 0)
        for name, phrases in self.lists.items():
            unmet = [phrase for phrase in phrases if not next(is_met)]
            doubtful = unmet if unmet == phrases else [p for p in unmet if p.count(" ") > 1]
            if doubtful:
                warn(
                    f"The topic {name}: none of {len(tokens):,} sampled posts has "
                    f"'{doubtful[0]}'. Check its spelling, and put commas between keywords."
                )

    def saved(self) -> tuple[dict[str, Any], Arrays]:
        return {"lists": self.lists}, {}

    @classmethod
    def restored(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        return cls(settings["lists"])

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases([phrase for phrases in self.lists.values() for phrase in phrases])
