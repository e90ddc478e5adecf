"""How a post feels: negative, neutral or positive."""

from pathlib import Path

import numpy as np
import polars as pl

from isogloss.classify import restore
from isogloss.model_folder import ModelFolder
from isogloss.output import StrPath
from isogloss.text.stop_words import leans_foreign
from isogloss.text.tokens import Tokens

BUNDLED_MODEL = Path(__file__).parent / "model"
CLASSES = ("negative", "neutral", "positive")
_OTHER_SCRIPT = r"[\p{L}--[\p{Latin}\p{Common}]]"


class SentimentScorer:
    def __init__(self, model: StrPath | None = None) -> None:
        saved = ModelFolder.load(model or BUNDLED_MODEL, "sentiment")
        self.languages: list[str] = saved.settings["languages"]
        self.classifier = restore(saved)

    def score(self, tokens: Tokens, languages: pl.Series) -> pl.DataFrame:
        """Return `sentiment` and the three probabilities; all null in a language it lacks.

        A post too short to tell its language is scored, unless its script or its function words
        are another language's.
        """
        chances = self.classifier.probabilities(tokens).astype(np.float64)
        text, language = pl.lit(tokens.texts), pl.lit(languages)
        could_be_known = text.str.contains(r"\S") & ~text.str.contains(_OTHER_SCRIPT)
        could_be_known &= ~pl.lit(leans_foreign(tokens, self.languages))
        known = pl.select(language.is_in(self.languages).fill_null(could_be_known)).to_series()
        classes = self.classifier.classes
        scores = pl.DataFrame(
            {"sentiment": pl.Series(classes).gather(chances.argmax(axis=1))}
            | {f"p_{name}": chances[:, classes.index(name)].round(6) for name in CLASSES}
        )
        return scores.select(pl.when(known).then(pl.all()).name.keep())
