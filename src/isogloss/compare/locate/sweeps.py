"""The figures that take many fits: error against the share of labels, and against depth."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

import polars as pl

from isogloss.compare.locate.metrics import metrics
from isogloss.compare.locate.trial import Trial
from isogloss.errors import IsoglossError, check_choice, warn
from isogloss.methods import method_names
from isogloss.progress import track
from isogloss.tasks.locate import Locating

USUAL_STEPS: dict[str, tuple[float, ...]] = {
    "labels": (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 1),
    "depth": (1, 2, 3, 4, 6, 8, 10),
}
OF_EMBEDDINGS = ("embeddings", "windows", "dimensions")  # any of them runs that one sweep
_KEPT = ("region_accuracy", "within_161_km", "mean_km", "median_km")

MakeLocating = Callable[..., Locating]  # from a method's name, and settings that override


def checked_sweeps(given: Sequence[str]) -> dict[str, list[Any]]:
    """Read names, each with its values or without, as in `depth` or `labels=0.1,1`."""
    sweeps: dict[str, list[Any]] = {}
    for sweep in given:
        name, _, listed = (part.strip() for part in sweep.partition("="))
        check_choice("--sweep", name, [*USUAL_STEPS, *OF_EMBEDDINGS])
        if name == "embeddings" or (name in OF_EMBEDDINGS and not listed):
            sweeps[name] = method_names(listed or None)
            continue
        try:
            steps = [float(step) for step in listed.split(",")] if listed else USUAL_STEPS[name]
        except ValueError:
            steps = [0]
        if not all(0 < s <= 1 if name == "labels" else s >= 1 and s % 1 == 0 for s in steps):
            raise IsoglossError(
                f"--sweep {sweep}: not understood. Give shares up to 1, as in labels=0.1,0.5,1, "
                "or whole numbers, as in depth=1,3,5."
            )
        sweeps[name] = sorted(set(steps))
    return sweeps


def label_shares(
    trial: Trial, make: MakeLocating, methods: Sequence[str], shares: Sequence[float]
) -> Iterator[pl.DataFrame]:
    runs = list(product(methods, shares))
    for method, share in track(runs, "Varying the share of labels", len(runs)):
        people = round(share * len(trial.teachers))
        try:
            if not people:
                raise IsoglossError("No label is left.")
            scores = _scores(trial, make(method), share)
        except IsoglossError as error:
            warn(f"--sweep labels: {method} is left out at {share:.0%}. {error}")
        else:
            yield _headed(scores, method=method, share=float(share), labels=people)


def depths(trial: Trial, make: MakeLocating, steps: Sequence[float]) -> Iterator[pl.DataFrame]:
    runs = list(product(("on", "off"), map(int, steps)))
    for gates, depth in track(runs, "Varying the depth", len(runs)):
        yield _headed(
            _scores(trial, make("gcn", depth=depth, gates=gates)), gates=gates, depth=depth
        )


def _scores(trial: Trial, locating: Locating, share: float | None = None) -> pl.DataFrame:
    marked = trial.mark(trial.fit(locating, share).infer(trial.rows))
    return metrics(marked, trial.seed, ranked=False).filter(pl.col("metric").is_in(_KEPT))


def _headed(table: pl.DataFrame, **keys: object) -> pl.DataFrame:
    return table.select(*(pl.lit(value).alias(name) for name, value in keys.items()), pl.all())
