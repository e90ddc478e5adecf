"""Which variety of Arabic a post is written in."""

from pathlib import Path

import numpy as np
import polars as pl

from isogloss.classify.choosing import as_frame, bundled_model, choose_model, likeliest
from isogloss.classify.task import TextTask
from isogloss.errors import IsoglossError
from isogloss.output import StrPath
from isogloss.text.arabic import is_arabic
from isogloss.text.tokens import Tokens

BUNDLED_MODEL = Path(__file__).parent / "model"
CLASSES = ("EGY", "GLF", "IRQ", "LEV", "MGH", "MSA")


class DialectScorer:
    def __init__(
        self, model: StrPath | None = None, threshold: float = 0.0, *, method: str | None = None
    ) -> None:
        if not 0 <= threshold <= 1:
            raise IsoglossError(
                f"--min-confidence {threshold:g}: not a probability. Give one from 0 to 1, "
                "such as 0.9."
            )
        self.threshold = threshold
        self._own = choose_model("dialect", method, model, None)
        self.classes = list(self._own.model.classes if self._own else CLASSES)

    def chances(self, tokens: Tokens, languages: pl.Series) -> pl.DataFrame:
        """Return a Float32 column for each class; a text that is not Arabic has a null row."""
        arabic = is_arabic(tokens, languages)
        if not arabic.any():
            return pl.DataFrame(schema=dict.fromkeys(self.classes, pl.Float32)).clear(len(tokens))
        table = np.zeros((len(self.classes), len(tokens)), np.float32)
        chosen = self._own or bundled_model("dialect", BUNDLED_MODEL)
        chosen.fill(table, self.classes, tokens, arabic)
        return as_frame(table, self.classes, arabic)

    def score(self, tokens: Tokens, languages: pl.Series) -> pl.DataFrame:
        """Return `dialect` and `confidence`. Below the threshold, only `dialect` is null."""
        return self.answers(self.chances(tokens, languages))

    def answers(self, chances: pl.DataFrame) -> pl.DataFrame:
        confidence = chances.max_horizontal().cast(pl.Float64).round(6)
        sure = pl.when(confidence >= self.threshold).then(likeliest(chances))
        return pl.select(dialect=sure, confidence=confidence)


TASK = TextTask(
    "dialect", CLASSES, DialectScorer, own_classes=True, settings={"linear": {"penalty": 0.3}}
)
