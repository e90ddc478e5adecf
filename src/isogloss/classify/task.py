"""What `train` and `evaluate` need to know of a task that classifies text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import polars as pl

from isogloss.text.tokens import Tokens


class Scorer(Protocol):
    def chances(self, tokens: Tokens, languages: pl.Series) -> pl.DataFrame:
        """Return a column for each class, named as the class; a row that is not scored is null."""


@dataclass(frozen=True)
class TextTask:
    name: str
    classes: tuple[str, ...]  # of the bundled model
    scorer: Callable[..., Scorer]  # from --model, or None for the bundled; may take `method`
    own_classes: bool = False  # whether a user's labels may name others
    priors: str = "dev"  # see `TextModel`
    # By method, the settings that suit this task. A preset and the user's own come before them.
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
