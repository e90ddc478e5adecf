"""The default method and the bundled dialect model beside their peers, on test splits.

python benchmarks/dialect.py DATA [alone] [bundled] [left_out] [speed]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import fasttext
import numpy as np
import polars as pl
from classify_timing import print_speeds
from common import print_header, run_parts

import isogloss
from isogloss.classify.classifier import Training
from isogloss.classify.model import TextModel
from isogloss.stats.metrics import calibration_error, macro_recall
from isogloss.tasks.dialect import TASK
from isogloss.text.tokens import tokenize

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
import train_dialect
from labelled_sets import labelled, read_set

FEWEST = 40  # test posts, for a class to be scored


def fit_linear(table: pl.DataFrame, **setting: int) -> TextModel:
    classes = sorted(table["label"].unique())
    train, dev = (labelled(table.filter(split=name), classes) for name in ("train", "dev"))
    return TextModel(setting={**TASK.settings["linear"], **setting}).fit(
        Training(classes, train, dev, pl.Series(dtype=pl.String))
    )


def fit_fasttext(table: pl.DataFrame) -> fasttext.FastText._FastText:
    """Its defaults, which are its fastest settings. On dev, n-grams added 0.2 points at most."""
    train = table.filter(split="train").sample(fraction=1, shuffle=True, seed=0)
    lines = train.select(pl.format("__label__{} {}", "label", "text")).to_series()
    with TemporaryDirectory() as folder:
        Path(folder, "train").write_text("\n".join(lines), encoding="utf-8")
        return fasttext.train_supervised(f"{folder}/train", thread=1, verbose=0)


def answers_of(model: TextModel, texts: pl.Series) -> np.ndarray:
    return np.array(model.classes)[model.probabilities(tokenize(texts)).argmax(axis=1)]


def among(test: pl.DataFrame, train: pl.DataFrame) -> pl.DataFrame:
    """Keep the test posts of the classes that both sides have."""
    known = train.filter(pl.len().over("label") >= 3 * FEWEST)["label"].unique()
    return test.filter(pl.len().over("label") >= FEWEST, pl.col("label").is_in(known.implode()))


def scores(test: pl.DataFrame, answers: np.ndarray) -> str:
    truth = test["label"].to_numpy()
    return f"{100 * (answers == truth).mean():.1f} / {100 * macro_recall(truth, answers):.1f}"


def alone(data: Path) -> None:
    aoc = read_set(data, "arabic/aoc")
    print_header("accuracy", "linear", "linear, min_authors=1", "fastText")
    for name, table in {
        "AOC 4-way": aoc,
        "AOC 3-way": aoc.filter(pl.col("label") != "MSA"),
        "Shami": read_set(data, "arabic/shami"),
    }.items():
        test = table.filter(split="test")
        found = [answers_of(fit_linear(table, min_authors=n), test["text"]) for n in (10, 1)]
        peers = fit_fasttext(table).predict(test["text"].to_list())[0]
        found.append(np.array([labels[0].removeprefix("__label__") for labels in peers]))
        rates = (f"{100 * (each == test['label'].to_numpy()).mean():.1f}" for each in found)
        print(f"| {name} | {' | '.join(rates)} |", flush=True)


def bundled(data: Path) -> None:
    """A post that is not taken for Arabic counts as wrong."""
    print_header(
        "test split", "accuracy / macro-recall", "calibration error", "kept at 0.9", "right"
    )
    for name in train_dialect.CORPORA:
        test = train_dialect.corpus(data, name).filter(pl.col("text") != "", split="test")
        test = test.filter(pl.len().over("label") >= FEWEST)
        table = isogloss.dialect(test.select("text"))
        answers = table["dialect"].fill_null("none").to_numpy()
        right, confidence = (
            answers == test["label"].to_numpy(),
            table["confidence"].fill_null(0).to_numpy(),
        )
        sure, error = confidence >= 0.9, calibration_error(confidence, right)
        kept = f"{sure.mean():.0%} | {right[sure].mean():.1%}"
        print(f"| {name} | {scores(test, answers)} | {error:.3f} | {kept} |")


def left_out(data: Path) -> None:
    """The bundled recipe without one corpus; and the same on the texts as they stand."""
    corpora = pl.concat(train_dialect.corpus(data, name) for name in train_dialect.CORPORA)
    guarded, raw = train_dialect.training_rows(corpora), corpora.filter(split="train")
    print_header("left out", "classes", "words only", "all of the text")
    for name in train_dialect.CORPORA:
        others = pl.col("corpus") != name
        test = among(corpora.filter(corpus=name, split="test"), guarded.filter(others))
        models = (
            train_dialect.fit(guarded.filter(others)),
            train_dialect.fit(raw.filter(others), False),
        )
        figures = " | ".join(scores(test, answers_of(model, test["text"])) for model, _ in models)
        print(f"| {name} | {', '.join(sorted(test['label'].unique()))} | {figures} |", flush=True)


def speed(data: Path) -> None:
    aoc = read_set(data, "arabic/aoc")
    peer, texts = fit_fasttext(aoc), aoc["text"]
    with TemporaryDirectory() as folder:
        fit_linear(aoc).to_folder("dialect").save(folder, "")
        print_speeds(
            {
                "linear": (lambda some: isogloss.dialect(some.to_frame(), model=folder), texts),
                "bundled": (lambda some: isogloss.dialect(some.to_frame()), texts),
                "fastText": (lambda some: peer.predict(some.to_list()), texts),
            }
        )


if __name__ == "__main__":
    run_parts(__doc__, alone, bundled, left_out, speed)
