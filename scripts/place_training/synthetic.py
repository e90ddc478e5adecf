"""Made-up profiles from all over the world, whose true readings are known.

The geotagged authors mostly write English and live in two countries. These teach the same habits
for every country and script, and show what ordinary words look like in other languages.
"""

import random
from pathlib import Path

import polars as pl

from isogloss.places.atlas import load_atlas
from isogloss.places.gazetteer import Source, all_names
from isogloss.places.lexicon import with_frequencies
from isogloss.places.usage import log_usage
from isogloss.places.writing import COUNTRY_SCRIPTS
from place_training.forms import (
    BARS,
    CASINGS,
    COMMAS,
    COMPASS,
    FORMS,
    KIND_SHARES,
    OWN_STYLES,
    STYLES,
)
from place_training.junk import JunkMaker, pick
from place_training.spellings import spellings_in_use


class ProfileMaker:
    def __init__(self, data: Path) -> None:
        self.random = random.Random(0)
        places = load_atlas().places.with_row_index("place")
        self.places = places.to_dicts()
        self.areas = {
            level: dict(places.filter(kind=level).select(level, "place").rows())
            for level in ("country", "region")
        }
        self.hamlets = places.filter(pl.col("population") < 50_000, kind="town")["name"].to_list()
        places = places.with_columns(appeal=_appeal(places))
        self.famous = places.filter(pl.col("appeal") > 1)["name"].to_list()
        odds = pl.col("population") ** 0.9 * log_usage(pl.col("country")).exp() * pl.col("appeal")
        self.draws = {
            kind: (table["place"].to_list(), table.select(odds.cum_sum()).to_series().to_list())
            for (kind,), table in places.partition_by("kind", as_dict=True).items()
        }
        self.spellings = spellings_in_use()
        self.junk = JunkMaker(data, self.random)

    def profiles(self, places: int, junk: int) -> pl.DataFrame:
        """Return `profile_location` and `meant`: the place that it names, or null."""
        rows = [self._place_profile() for _ in range(places)]
        rows += [(text, None) for text in self.junk.profiles(junk)]
        schema = {"profile_location": pl.String, "meant": pl.UInt32}
        return pl.DataFrame(rows, schema=schema, orient="row").with_columns(
            author=pl.lit(None, pl.String)
        )

    def draw(self, kind: str) -> int:
        places, odds = self.draws[kind]
        return self.random.choices(places, cum_weights=odds)[0]

    def style(self, place: int) -> str:
        own = OWN_STYLES.get(COUNTRY_SCRIPTS.get(self.places[place]["country"]))
        return pick(self.random, STYLES | ({own: 30} if own else {}))

    def spelled(self, place: int | None, style: str) -> str | None:
        if place is None:
            return None
        if style == "main" and self.random.random() < 0.3:
            style = "short"
        known = self.spellings.get((place, style))
        if known:
            return self.random.choice(known)
        return self.places[place]["name"] if style in ("main", "short", "latin") else None

    def _place_profile(self) -> tuple[str, int]:
        while True:
            kind = pick(self.random, KIND_SHARES)
            form, place, other = pick(self.random, FORMS[kind]), self.draw(kind), self.draw(kind)
            style = self.style(place)
            region, country = (
                self.areas[level].get(self.places[place][level]) for level in ("region", "country")
            )
            code = self.spelled(region, "code")
            parts = {
                "region": self.spelled(region, style),
                "country": self.spelled(country, style),
                kind: self.spelled(place, style),
                "other": self.spelled(other, style),
                "region_code": code,
                "long_code": code if code and len(code) == 3 else None,
                "country_code": self.spelled(country, "code"),
                "flag": self.spelled(country, "flag"),
                "any_flag": self.spelled(self.draw("country"), "flag"),
                "unknown": "".join(
                    self.random.choices(["ka", "lor", "min", "ube", "dra"], k=4)
                ).title(),
                "hamlet": self.random.choice(self.hamlets) if style == "main" else None,
                "title": self.random.choice(self.junk.titles) if style == "main" else None,
                "words": self.junk.words(),
                "word": self.junk.words().partition(" ")[0],
                "compass": self.random.choice(COMPASS) if style == "main" else None,
                "comma": self.random.choice(["", " "])
                if style == "asian"
                else pick(self.random, COMMAS),
                "bar": self.random.choice(BARS),
            }
            if all(value is not None for name, value in parts.items() if f"{{{name}}}" in form):
                # Of two places named, either may be the home.
                meant = self.random.choice([place, other]) if "{other}" in form else place
                return pick(self.random, CASINGS)(form.format(**parts)), meant


def _appeal(places: pl.DataFrame) -> pl.Series:
    """Return how much more often than its size suggests each place is meant."""
    names = all_names().join(places.select("place", "kind", "region", "population"), on="place")
    towns, areas = names.filter(kind="town"), names.filter(pl.col("kind") != "town")
    # "Lisbon" nearly always means the city, and not the district that is named after it.
    eponyms = areas.join(towns, on=["key", "region"], suffix="_town").filter(
        pl.col("population_town") >= 0.1 * pl.col("population"), source_town=Source.MAIN
    )
    large = towns.filter(pl.col("population") >= 200_000, source=Source.MAIN)
    famous = with_frequencies(large, "key").filter(
        pl.col("english_title") >= (pl.col("english_lower") + 0.15).clip(0.35)
    )
    return places.select(
        pl.when(pl.col("place").is_in(eponyms["place"].implode()))
        .then(0.05)
        .when(pl.col("place").is_in(famous["place"].implode()))
        .then(4)
        .otherwise(1)
    ).to_series()
