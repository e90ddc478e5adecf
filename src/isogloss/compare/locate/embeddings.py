"""DeepGeoloc's choice of embedding: each one, averaged over a text, under four classifiers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from isogloss.compare.locate.metrics import commonest_region
from isogloss.compare.locate.trial import Trial
from isogloss.errors import IsoglossError, check_choice
from isogloss.nn.executors import EXECUTORS
from isogloss.progress import track
from isogloss.stats.bootstrap import bootstrap
from isogloss.stats.sparse import row_shares
from isogloss.tasks.locate.accuracy import MIN_CHECKED, NEAR_KM
from isogloss.tasks.locate.deepgeoloc.embedding_training import learn_embedding
from isogloss.tasks.locate.deepgeoloc.recipe import CONTEXTS, MLLIB, Recipe
from isogloss.tasks.locate.paper.base import WORDS
from isogloss.tasks.locate.wording import Wording

MODELS = {
    f"{embedding}-{context}": {"embedding": embedding, "context": context}
    for embedding, context in product(("word2vec", "fasttext"), CONTEXTS)
} | {name: {"embedding": name} for name in ("char2vec", MLLIB)}
CLASSIFIERS: dict[str, Callable[[int], Any]] = {
    "naive Bayes": lambda _: GaussianNB(),
    "decision tree": lambda seed: DecisionTreeClassifier(min_samples_leaf=20, random_state=seed),
    "random forest": lambda seed: RandomForestClassifier(30, min_samples_leaf=5, random_state=seed),
    "SVM": lambda seed: SGDClassifier(
        alpha=0.003, max_iter=8, tol=None, average=True, random_state=seed
    ),
}
MAX_LESSONS = 10_000
_USUAL = {"windows": (3, 5, 7), "dimensions": (50, 200, 300, 500)}


class EmbeddingSweep:
    def __init__(self, steps: dict[str, Sequence[Any]], preset: str | None) -> None:
        """`steps` may list `embeddings`, `windows` and `dimensions`."""
        models = steps.get("embeddings") or [m for m in MODELS if m != MLLIB or EXECUTORS.get()]
        windows, sizes = (steps.get(name) or usual for name, usual in _USUAL.items())
        self.recipes: list[tuple[str, Recipe]] = []
        for model, window, size in product(models, windows, sizes):
            check_choice("--sweep embeddings", model, MODELS)
            own: dict[str, Any] = {"window": int(window), "dimensions": int(size), "mimick": False}
            recipe = Recipe(**{**(Recipe.PAPER if preset else {}), **MODELS[model], **own})
            try:
                recipe.check()
            except IsoglossError as error:
                raise IsoglossError(str(error).replace("--setting", "--sweep")) from None
            self.recipes.append((model, recipe))

    def run(self, trial: Trial) -> Iterator[pl.DataFrame]:
        evidence = trial.whole(WORDS)
        wording = Wording.of(evidence, hashtags=self.recipes[0][1].hashtags)
        means = row_shares(wording.counts(wording.rows, len(evidence)))
        taught = trial.taught.drop_nulls(["row", "region"])
        if taught["region"].n_unique() < 2:
            raise IsoglossError(
                "--sweep embeddings: needs labelled authors with posts in two regions. Give more."
            )
        places = pl.concat(
            commonest_region(homes, trial.rows[:1]).drop("row")
            for homes in taught.partition_by("region")
        )
        taught = taught.sample(min(MAX_LESSONS, taught.height), shuffle=True, seed=trial.seed)
        regions, classes = np.unique(taught["region"].to_numpy(), return_inverse=True)
        classify = executors.classify if (executors := EXECUTORS.get()) else _classify
        for model, recipe in track(self.recipes, "Varying the embedding", len(self.recipes)):
            embedding = learn_embedding(wording, recipe, recipe.min_authors, trial.seed)
            vectors = embedding.vectors(wording.lexicon)
            lessons, tests = (means[r] @ vectors for r in (taught["row"].to_numpy(), trial.rows))
            scale = StandardScaler().fit(lessons).transform
            for name, found in classify(scale(lessons), classes, scale(tests), trial.seed).items():
                answers = pl.DataFrame(
                    {"row": trial.truth["row"], "region": regions[found].tolist()}
                )
                marked = trial.mark(answers.join(places, on="region", maintain_order="left"))
                yield _scores(marked, trial.seed).select(
                    pl.lit(model).alias("embedding"),
                    pl.lit(recipe.window).alias("window"),
                    pl.lit(recipe.dimensions).alias("dimensions"),
                    pl.lit(name).alias("classifier"),
                    pl.all(),
                )


def _classify(
    lessons: NDArray[Any], classes: NDArray[Any], tests: NDArray[Any], seed: int
) -> dict[str, NDArray[Any]]:
    return {
        name: make(seed % 2**32).fit(lessons, classes).predict(tests)
        for name, make in CLASSIFIERS.items()
    }


def _scores(marked: pl.DataFrame, seed: int) -> pl.DataFrame:
    right, km = marked["right"].to_numpy(), marked["km"].to_numpy()

    def figures(rows: NDArray[np.int64]) -> dict[str, float | None]:
        errors = km[rows][~np.isnan(km[rows])]
        near = np.mean(errors < NEAR_KM) if len(errors) >= MIN_CHECKED else None
        return {"region_accuracy": right[rows].mean(), "within_161_km": near}

    return bootstrap(figures, marked["author"].rank("dense").to_numpy(), seed)
