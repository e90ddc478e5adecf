"""What the report calls regions, topics and periods."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import polars as pl

from isogloss.estimate.results import Results
from isogloss.estimate.rows import ALL
from isogloss.places.atlas import Atlas
from isogloss.tasks.locate.whereabouts import ELSEWHERE, UNKNOWN

NOT_PLACES = {
    ALL: "All regions",
    UNKNOWN: "No evidence of place",
    ELSEWHERE: "Outside these regions",
}
DIALECTS = {
    "MSA": "Modern Standard",
    "EGY": "Egyptian",
    "GLF": "Gulf",
    "LEV": "Levantine",
    "IRQ": "Iraqi",
    "MGH": "Maghrebi",
}
_SHORT = {"US": "US", "GB": "UK", "AE": "UAE"}
_AT_HOME = 0.8
_ARABIC = re.compile("[\u0600-\u06ff]")
# SVG cannot hold control characters, and a stray override would reverse the text that follows.
_UNPRINTABLE = re.compile("[\x00-\x1f\ufffe\uffff\u202a-\u202e\u2066-\u2069]")


def shown(text: str, length: int = 80) -> str:
    """Make a user's text fit to be a label."""
    text = _UNPRINTABLE.sub(" ", text)
    return text if len(text) <= length else text[: length - 1] + "…"


def written_date(day: date | str) -> str:
    day = date.fromisoformat(day) if isinstance(day, str) else day
    return f"{day.day} {day:%B %Y}"


@dataclass(frozen=True)
class Names:
    """Each maps the values of a column of estimates.csv to their names."""

    regions: dict[str, str]
    topics: dict[str, str]
    periods: dict[str, str]  # to follow a preposition: "the week of 16 March 2020"
    unit: str  # day, week or month

    @classmethod
    def of(cls, results: Results, atlas: Atlas) -> "Names":
        unit = results.run["settings"]["period"].removeprefix("epi")
        spell: dict[str, Callable[[date], str]] = {
            "day": written_date,
            "week": lambda start: f"the week of {written_date(start)}",
            "month": "{:%B %Y}".format,
        }
        starts = results.calendar.periods.select("period", "start").rows()
        periods = {period: spell[unit](start) for period, start in starts}
        return cls(_regions(results.estimates, atlas), _topics(results.topics), periods, unit)

    def during(self, period: str) -> str:
        return f"{'on' if self.unit == 'day' else 'in'} {self.periods[period]}"


def _regions(estimates: pl.DataFrame, atlas: Atlas) -> dict[str, str]:
    """Add the country, unless it is the one that holds most of the located authors."""
    countries = atlas.countries.select("country", country_name="name")
    regions = atlas.regions.join(countries, on="country", how="left")
    name, country, authors = pl.col("name"), pl.col("country"), pl.col("authors")
    home = (
        regions.join(estimates.filter(period=ALL, topic=ALL), on="region")
        .group_by("country")
        .agg(authors.sum())
        .filter(authors > _AT_HOME * authors.sum())["country"]
    )
    suffix = country.replace_strict(_SHORT, default=pl.col("country_name"))
    full = (
        pl.when(name.str.contains(suffix, literal=True) | country.is_in(home.to_list()))
        .then(name)
        .otherwise(pl.concat_str(name, suffix, separator=", ", ignore_nulls=True))
    )
    # An outside series may be a whole country's.
    everywhere = [*countries.rows(), *regions.select("region", full).rows()]
    return {code: shown(text) for code, text in everywhere} | NOT_PLACES


def _topics(topics: pl.DataFrame) -> dict[str, str]:
    def name(row: dict[str, str]) -> str:
        text = shown(row.get("name") or ", ".join(row["words"].split()[:3]), 60)
        return text.replace(", ", "، ") if _ARABIC.match(text) else text

    return {ALL: "All topics"} | {str(row["topic"]): name(row) for row in topics.to_dicts()}
