"""The report's opening sentences, drawn from published cells only."""

from statistics import NormalDist
from typing import Any

import polars as pl

from isogloss.estimate.table import ALL
from isogloss.estimate.tally import MOODS
from isogloss.stats.metrics import Z_90
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN

_WORTH_SAYING = 0.05  # the least change in mood
_STEADY_AUTHORS = 30  # with fewer, a few accounts posting alike can pass for a change


def findings(
    estimates: pl.DataFrame, topics: pl.DataFrame, names: dict[str, str], run: dict[str, Any]
) -> list[str]:
    published = estimates.drop_nulls("authors").filter(topic=ALL)
    people, period = run["counts"], run["settings"]["period"]
    overall = published.filter(period=ALL, region=ALL)
    is_region = ~pl.col("region").is_in([ALL, UNKNOWN, ELSEWHERE])
    sentences = [
        _places(published.filter(is_region, period=ALL), names, run),
        _topics(topics, people),
        _mood(overall),
        _busiest(published.filter(pl.col("period") != ALL, region=ALL), people, period),
        _mood_shift(
            published.filter(is_region | (pl.col("region") == ALL), pl.col("period") != ALL), names
        ),
        _accuracy(run["locator"]["held_out"], people),
    ]
    return [sentence for sentence in sentences if sentence]


def _listed(items: list[str]) -> str:
    return " and ".join(["; ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def _places(regions: pl.DataFrame, names: dict[str, str], run: dict[str, Any]) -> str:
    top = regions.sort("authors", descending=True, maintain_order=True).head(3)
    if top.is_empty():
        return f"No region has enough located {run['counts']} to publish."
    shares = [
        f"{names[code]} ({count / run['authors']:.0%})"
        for code, count in top.select("region", "authors").rows()
    ]
    return f"The most {run['counts']} are in {_listed(shares)}."


def _topics(topics: pl.DataFrame, people: str) -> str | None:
    top = topics.drop_nulls("share").sort("share", descending=True, maintain_order=True).head(2)
    if top.is_empty():
        return None
    named = [
        f"“{', '.join(words.split()[:3])}” ({share:.0%} of {people})"
        for words, share in top.select("words", "share").rows()
    ]
    return f"The most widespread {'topics are' if len(named) > 1 else 'topic is'} {_listed(named)}."


def _mood(overall: pl.DataFrame) -> str | None:
    scored = overall.drop_nulls("positive")
    if scored.is_empty():
        return None
    positive, negative = scored.select("positive", "negative").row(0)
    return f"The mood is {positive:.0%} positive and {negative:.0%} negative; the rest is neutral."


def _busiest(periods: pl.DataFrame, people: str, period: str) -> str | None:
    if periods.height < 2:
        return None
    row = periods.sort("authors", descending=True, maintain_order=True).row(0, named=True)
    return f"The busiest {period} was {row['period']}, with {row['authors']:,.0f} {people}."


def _mood_shift(cells: pl.DataFrame, names: dict[str, str]) -> str | None:
    """Name the clearest change from one period to the next, if it stands out among so many."""
    steps = pl.concat(_steps(cells, mood) for mood in MOODS)
    if steps.is_empty():
        return None
    # Bonferroni's correction, at 5% over every step examined.
    beyond_chance = pl.col("z") > NormalDist().inv_cdf(1 - 0.025 / steps.height)
    clear = steps.filter(beyond_chance, (pl.col("after") - pl.col("before")).abs() >= _WORTH_SAYING)
    if clear.is_empty():
        return "No large change in mood from one period to the next stands out from chance."
    row = clear.sort("z", descending=True, maintain_order=True).row(0, named=True)
    where = "across all regions" if row["region"] == ALL else f"in {names[row['region']]}"
    moved = "fell" if row["after"] < row["before"] else "rose"
    return (
        f"The clearest change is {where}, where {row['mood']} mood {moved} from "
        f"{row['before']:.0%} in {row['earlier']} to {row['after']:.0%} in {row['period']}."
    )


def _steps(cells: pl.DataFrame, mood: str) -> pl.DataFrame:
    value, error = pl.col(mood), (pl.col(f"{mood}_high") - pl.col(f"{mood}_low")) / (2 * Z_90)
    before, error_before = value.shift().over("region"), error.shift().over("region")
    steps = (
        cells.drop_nulls(mood)
        .filter(pl.col("authors") >= _STEADY_AUTHORS)
        .select(
            "region",
            "period",
            mood=pl.lit(mood),
            earlier=pl.col("period").shift().over("region"),
            before=before,
            after=value,
            z=(value - before).abs() / (error**2 + error_before**2 + 1e-9).sqrt(),
        )
    )
    return steps.drop_nulls("before")


def _accuracy(held_out: dict[str, Any] | None, people: str) -> str | None:
    if not held_out:
        return None
    figures = held_out["by_source"]["all"]
    return (
        "Where a home has to be inferred, the likeliest region is right for "
        f"{figures['region_accuracy']:.0%} of held-out {people}; always guessing the commonest "
        f"would get {figures['commonest_region_share']:.0%}."
    )
