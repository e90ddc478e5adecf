"""How a post feels: negative, neutral or positive."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from isogloss.classify.choosing import Chosen, as_frame, bundled_model, choose_model, likeliest
from isogloss.classify.classifier import Labelled, Training
from isogloss.classify.model import TextModel
from isogloss.classify.task import TextTask
from isogloss.errors import IsoglossError
from isogloss.output import StrPath
from isogloss.tasks.sentiment.languages import checked_languages, written_in
from isogloss.text.language import complete
from isogloss.text.tokens import Tokens

BUNDLED_MODELS = {code: Path(__file__).parent / "models" / code for code in ("en", "ar")}
CLASSES = ("negative", "neutral", "positive")


class SentimentScorer:
    def __init__(
        self,
        model: StrPath | None = None,
        *,
        method: str | None = None,
        languages: Sequence[str] | str | None = None,
    ) -> None:
        """`languages` says which the user's `model` knows, in place of what the model says."""
        given = checked_languages(languages)
        if given and model is None:
            raise IsoglossError(
                f"--model-languages {','.join(given)}: describes a --model, and there is none. "
                "To keep only some languages' posts, use --lang."
            )
        plain_vader = method == "vader" and model is None
        own = _vader() if plain_vader else choose_model("sentiment", method, model, CLASSES)
        # Each bundled model is loaded when a post first needs it.
        self._routes: list[tuple[list[str], Callable[[], Chosen]]] = [
            ([code], partial(bundled_model, "sentiment", folder))
            for code, folder in BUNDLED_MODELS.items()
        ]
        if own:
            self._routes = [(given or own.languages or ["en"], lambda: own)]
        self.languages = [code for codes, _ in self._routes for code in codes]

    def chances(self, tokens: Tokens, languages: pl.Series) -> pl.DataFrame:
        """Return a Float32 column for each class, null in a language that no model knows.

        A null language is identified here. A class that the model lacks has the chance 0.
        """
        languages = complete(tokens, languages)
        table = np.zeros((len(CLASSES), len(tokens)), np.float32)
        scored = np.zeros(len(tokens), np.bool_)
        for codes, chosen in self._routes:
            wanted = written_in(codes, tokens, languages) & ~scored
            if wanted.any():
                chosen().fill(table, CLASSES, tokens, wanted)
            scored |= wanted
        return as_frame(table, CLASSES, scored)

    def score(self, tokens: Tokens, languages: pl.Series) -> pl.DataFrame:
        """Return `sentiment` and the three probabilities, all null where `chances` is."""
        chances = self.chances(tokens, languages)
        rounded = pl.all().cast(pl.Float64).round(6).name.prefix("p_")
        return chances.select(likeliest(chances).alias("sentiment"), rounded)


def _vader() -> Chosen:
    no_texts, no_numbers = pl.Series(dtype=pl.String), np.zeros(0, np.int64)
    nothing = Labelled(no_texts, no_numbers, no_numbers)
    return Chosen(TextModel("vader").fit(Training([*CLASSES], nothing, nothing, no_texts)), ["en"])


TASK = TextTask(
    "sentiment",
    CLASSES,
    SentimentScorer,
    priors="equal",
    settings={"linear": {"lexicon": True}},
)
