"""Where authors usually are: by population, and by how much each country posts."""

import json
from functools import cache, lru_cache

import polars as pl

from isogloss.places.atlas import DATA, Atlas

USAGE_PATH = DATA / "usage.json"


@cache
def _log_rates() -> dict[str, float]:
    return dict(json.loads(USAGE_PATH.read_text(encoding="utf-8")))


def log_usage(country: pl.Expr) -> pl.Expr:
    """The log of a country's authors per person, relative to a typical country's."""
    return country.replace_strict(_log_rates(), default=0.0, return_dtype=pl.Float64)


@lru_cache(maxsize=4)
def usual_shares(atlas: Atlas) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return each country's share `of_world` authors, and each region's share `of_country`."""
    people = pl.col("population").clip(10_000)
    authors = people * log_usage(pl.col("country")).exp()
    return (
        atlas.countries.select("country", of_world=authors / authors.sum()),
        atlas.regions.select("country", "region", of_country=people / people.sum().over("country")),
    )
