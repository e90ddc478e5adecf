"""What the benchmarks of the text networks share."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support, roc_auc_score

from isogloss.classify.classifier import Labelled, Training
from isogloss.classify.model import TextModel

SENTIMENTS = ["negative", "neutral", "positive"]


def tweeteval(data: Path) -> pl.DataFrame:
    """Dev spells some characters as \\uXXXX, and train and dev keep the quotes of a CSV file."""
    posts = pl.read_parquet(data / "sentiment" / "tweeteval.parquet")
    codes = posts["text"].str.extract_all(r"\\u[0-9a-f]{4}").explode().drop_nulls().unique()
    escapes = {code: chr(int(code[2:], 16)) for code in codes if not code.startswith("\\ud")}
    text = pl.col("text").str.replace_many(escapes).str.strip_chars()
    unquoted = text.str.replace(r'^"(.*)"$', "$1").str.replace_all(r'\\?"+', '"')
    return posts.with_columns(
        text=pl.when(pl.col("split") == "test").then("text").otherwise(unquoted)
    )


def labelled(posts: pl.DataFrame, classes: list[str]) -> Labelled:
    labels = posts["label"].replace_strict(classes, range(len(classes)), return_dtype=pl.Int64)
    return Labelled(posts["text"], labels.to_numpy(), np.arange(len(posts)))


def training_of(
    train: pl.DataFrame,
    dev: pl.DataFrame,
    classes: list[str],
    unlabelled: pl.Series | None = None,
    checkpoint: Path | None = None,
) -> Training:
    more = pl.Series(dtype=pl.String) if unlabelled is None else unlabelled
    return Training(classes, labelled(train, classes), labelled(dev, classes), more, checkpoint)


class Results:
    """A line of JSON for each run, so that a benchmark that was stopped goes on where it was."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self.path = path

    def rows(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.path.read_text().splitlines()]

    def has(self, run: dict[str, Any]) -> bool:
        return any(run.items() <= row.items() for row in self.rows())

    def add(
        self, run: dict[str, Any], model: TextModel, training: Training, test: pl.DataFrame
    ) -> None:
        """Fit the model, and keep its figures on test."""
        start = time.process_time()
        scored = labelled(test, training.classes)
        chances = model.fit(training).probabilities(scored.tokens)
        row = run | figures(scored.labels, chances) | {"seconds": time.process_time() - start}
        with self.path.open("a") as file:
            print(json.dumps(row), file=file)
        print(*run.values(), f"{row['seconds']:.0f} s", file=sys.stderr, flush=True)


def figures(truth: np.ndarray, chances: np.ndarray) -> dict[str, float]:
    """In percent. Precision, recall, F1 and AUC are means over the classes."""
    guesses = chances.argmax(axis=1)
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, guesses, average="macro", zero_division=0
    )
    rates = {
        "precision": precision,
        "recall": recall,
        "F1": f1,
        "accuracy": (truth == guesses).mean(),
        "kappa": cohen_kappa_score(truth, guesses),
        "AUC": roc_auc_score(np.eye(chances.shape[1])[truth], chances),
    }
    return {name: 100 * float(rate) for name, rate in rates.items()}


def spread(values: Sequence[float] | pl.Series, sign: str = "") -> str:
    """The mean, and the standard deviation over seeds where there are several."""
    values = np.asarray(values)
    if not len(values):
        return "not run"
    return f"{values.mean():{sign}.1f}" + (
        f" ± {values.std(ddof=1):.1f}" if len(values) > 1 else ""
    )
