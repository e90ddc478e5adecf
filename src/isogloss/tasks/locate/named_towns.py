"""The town that a row names in each cell, and how sure it is to be the row's own."""

from collections.abc import Collection

import polars as pl

from isogloss.tasks.locate.homes import as_points
from isogloss.tasks.locate.problem import Problem

# How often someone who lives in a town's cell and names the town lives in the town itself,
# until labelled authors show otherwise.
_IN_NAMED_TOWN = {"profile": 0.97, "places": 0.7}
_IMAGINED_AUTHORS = 30


def named_towns(problem: Problem, signals: Collection[str], *, blind: bool = False) -> pl.DataFrame:
    """Return `row`, `cell`, `town` and `sure`."""
    profiles = problem.evidence.profiles
    if blind:
        profiles = profiles.filter(problem.has_second_opinion(profiles["row"].to_numpy()))
    named = {
        signal: _likeliest(problem, readings if signal in signals else readings.clear())
        for signal, readings in (("profile", profiles), ("places", problem.evidence.places))
    }
    checks = problem.whole.total(f"towns, blind {blind}", lambda: _check(problem, named))
    parts = []
    for signal, towns in named.items():
        right, tried = checks[signal]
        rate = (right + _IMAGINED_AUTHORS * _IN_NAMED_TOWN[signal]) / (tried + _IMAGINED_AUTHORS)
        parts.append(towns.select("row", "cell", "town", sure=pl.col("part") * min(rate, 1)))
    return pl.concat(parts, how="vertical_relaxed").unique(["row", "cell"], keep="first")


def _likeliest(problem: Problem, readings: pl.DataFrame) -> pl.DataFrame:
    likely = readings.filter(pl.col("level") == "city", pl.col("weight") > 0.2)
    named = problem.cells.cover(likely).sort("weight", descending=True, maintain_order=True)
    named = named.with_columns(part=pl.col("weight") / pl.sum("weight").over("row", "cell"))
    return named.unique(["row", "cell"], keep="first")


def _check(problem: Problem, named: dict[str, pl.DataFrame]) -> dict[str, tuple[int, float]]:
    """For each signal, how many labelled rows live in the town that they name, and of how many."""
    points = as_points(problem.labels.filter(pl.col("source") != "profile")).filter(level="city")
    homes = problem.cells.cover(points).select("row", "cell", home="town")
    checked = {signal: towns.join(homes, on=["row", "cell"]) for signal, towns in named.items()}
    return {
        signal: (int(both["town"].eq_missing(both["home"]).sum()), float(both["part"].sum()))
        for signal, both in checked.items()
    }
