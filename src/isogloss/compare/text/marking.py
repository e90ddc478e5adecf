"""A classifier's answers, marked against the true labels."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from isogloss.classify.choosing import likeliest
from isogloss.classify.model import TextModel
from isogloss.classify.spellings import folded, usual_class
from isogloss.classify.task import TextTask
from isogloss.parallel import map_batches
from isogloss.posts import BATCH_POSTS
from isogloss.text.tokens import Tokens, tokenize

Chances = Callable[[Tokens, pl.Series], pl.DataFrame]  # as `Scorer.chances`


def chances_of(model: TextModel) -> Chances:
    return lambda tokens, _: pl.DataFrame(model.probabilities(tokens), model.classes, orient="row")


def answers(chances: pl.DataFrame) -> pl.DataFrame:
    """Return `answer` and `confidence`, both null where a row was not scored."""
    confidence = chances.max_horizontal().cast(pl.Float64)
    return pl.select(answer=likeliest(chances), confidence=confidence)


def _as_labelled(answered: list[str], classes: list[str]) -> dict[str, str]:
    """Pair a model's names with the labels that mean the same, as EGY and Egyptian do."""

    def meaning(name: str) -> str:
        return usual_class(folded(name)) or folded(name)

    shared = set(answered) & set(classes)
    own = {meaning(name): name for name in answered if name not in shared}
    pairs = {
        own[meaning(name)]: name for name in classes if name not in shared and meaning(name) in own
    }
    # Egypt alone, among other countries, does not make them a list of dialects.
    return pairs if shared or 2 * len(pairs) > len(classes) else {}


@dataclass(frozen=True)
class Marked:
    rows: pl.DataFrame  # `author`, `label`, `answer`, `confidence` and `right`, of answered posts
    classes: list[str]  # the true ones, in order
    chances: pl.DataFrame | None = None  # a column for each of the classifier's classes
    unanswered: int = 0
    # Of a sample drawn by answer: how many posts had each answer in the whole collection.
    strata: dict[str, int] | None = None

    @classmethod
    def of(cls, task: TextTask, score: Chances, rows: pl.DataFrame, classes: list[str]) -> "Marked":
        def scored(batch: pl.DataFrame) -> pl.DataFrame:
            return score(tokenize(batch["text"]), batch["lang"])

        chances = pl.concat(map_batches(scored, rows.iter_slices(BATCH_POSTS)))
        if task.own_classes:
            chances = chances.rename(_as_labelled(chances.columns, classes))
        elif len(classes) == 2 and set(classes) < set(chances.columns):
            # Whoever labelled could not say the third sentiment, so neither may the model.
            kept = pl.col(classes) + 1e-12
            chances = chances.select(kept / pl.sum_horizontal(kept))
        marked = rows.select("author", "label").hstack(answers(chances))
        answered = marked["answer"].is_not_null()
        marked = marked.filter(answered).with_columns(right=pl.col("answer") == pl.col("label"))
        return cls(marked, classes, chances.filter(answered), rows.height - marked.height)

    def confusion(self) -> pl.DataFrame:
        """Count the answers for each true class. A sample is scaled up to its collection."""
        weight = pl.lit(1)
        if self.strata:
            weight = pl.col("answer").replace_strict(self.strata) / pl.len().over("answer")
        return (
            self.rows.with_columns(answers=weight)
            .group_by(true_class="label", answered_class="answer")
            .agg(pl.sum("answers"))
            .sort(pl.col("true_class").cast(pl.Enum(self.classes)), "answered_class")
        )
