"""Compare text classifiers on the user's own labelled posts."""

from dataclasses import replace
from functools import cache

import polars as pl

from isogloss.compare import curves
from isogloss.compare.evaluation import Evaluation, Tables
from isogloss.compare.splits import Split
from isogloss.compare.text.entrants import BUNDLED, Entrants
from isogloss.compare.text.examples import Examples
from isogloss.compare.text.marking import Marked, chances_of
from isogloss.compare.text.metrics import metrics
from isogloss.errors import IsoglossError, warn
from isogloss.progress import track

BASELINE = "commonest_class"
_SWEPT_METRICS = ("accuracy", "precision", "recall", "f1")
_MOSTLY = 0.9


def compare_classifiers(entrants: Entrants, examples: Examples, split: Split) -> Evaluation:
    task, seed, tables = entrants.task, split.seed, Tables()
    examples, fits = _divided(entrants, examples, split)
    test = examples.part("test")

    def enter(name: str, marked: Marked) -> pl.DataFrame:
        figures = metrics(marked, seed)
        tables.add(
            name,
            metrics=figures,
            confusion=marked.confusion(),
            calibration=curves.calibration(marked.rows),
            coverage=curves.coverage(marked.rows),
        )
        return figures

    # These come first, so that a model that does not suit the posts is refused before any fit.
    for name, scorer in entrants.scorers.items():
        marked = Marked.of(task, scorer.chances, test, examples.classes)
        if fault := _misfit(name, marked):
            if not (entrants.by_default and fits):
                raise IsoglossError(fault)
        else:
            enter(name, marked)
    training = cache(lambda: examples.training(entrants.checkpoint))
    for name in track(fits, "Comparing methods", len(fits)):
        score = chances_of(entrants.make(name).fit(training()))
        figures = {"test": enter(name, Marked.of(task, score, test, examples.classes))}
        if entrants.fits[name][1]:
            if (dev := examples.part("dev")).height:
                figures["dev"] = metrics(Marked.of(task, score, dev, examples.classes), seed)
            for part, table in sorted(figures.items()):
                kept = table.filter(pl.col("metric").is_in(_SWEPT_METRICS))
                tables.add(name, sweep=kept.select(pl.lit(part).alias("part"), pl.all()))
    tables.add(BASELINE, metrics=metrics(commonest_class(examples, test), seed))
    return tables.evaluation()


def commonest_class(examples: Examples, test: pl.DataFrame) -> Marked:
    train = examples.part("train")
    answer = pl.lit((train if train.height else test)["label"].mode().min())
    rows = test.select("author", "label", answer=answer, confidence=pl.lit(None, pl.Float64))
    return Marked(rows, examples.classes)


def _divided(entrants: Entrants, examples: Examples, split: Split) -> tuple[Examples, list[str]]:
    """Return the examples with a test part, and the names of the methods to fit."""
    fits, is_drawn = list(entrants.fits), not split.column and split.by == "author"
    if fits:
        divided = (examples.with_test(split.seed) if is_drawn else examples).with_dev(split.seed)
        if obstacle := divided.obstacle():
            if not entrants.by_default:
                raise IsoglossError(obstacle)
            warn(f"{obstacle} Only the bundled model is scored.")
            fits = []
        else:
            examples = divided
    if is_drawn and not fits:
        examples = replace(examples, rows=examples.rows.with_columns(part=pl.lit("test")))
    if not examples.part("test").height:
        raise IsoglossError(
            f"--split-column {split.column}: no labelled post is marked test. Mark some, or leave "
            "the option out."
            if split.column
            else "There are too few different texts or authors to hold any out. Label more."
        )
    return examples, fits


def _misfit(name: str, marked: Marked) -> str | None:
    """Say why a trained model cannot be scored on these posts, or warn if it skips many."""
    model = "The bundled model" if name == BUNDLED else "--model"
    known = marked.chances.columns if marked.chances is not None else []
    if not set(known) & set(marked.classes):
        return (
            f"{model} knows {', '.join(known)}, and none is among the labels. Rename them with "
            "--label-map, or fit a method to them with --method."
        )
    if not marked.rows.height:
        return (
            f"{model} knows the language of no test post. Fit a method to them with --method, or "
            "give a sentiment --model that does, with --model-languages."
        )
    if marked.rows.height < _MOSTLY * (marked.rows.height + marked.unanswered):
        warn(f"{model} skips {marked.unanswered:,} test posts that are in other languages.")
    return None
