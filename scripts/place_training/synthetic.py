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
from isogloss.places.writing import ARABIC, COUNTRY_SCRIPTS, CYRILLIC, EAST_ASIAN, OTHER_SCRIPT
from place_training.junk import USUAL_SHORT_FORM, JunkMaker, pick

# Each form's weight. The place meant is the first; {words} are ordinary words.
FORMS = {
    "town": {
        "{town}": 34,
        "{town}{comma}{country}": 22,
        "{town}{comma}{region}": 14,
        "{town}{comma}{region_code}": 7,
        "{town}{comma}{country_code}": 2,
        "{town}{comma}{region}{comma}{country}": 4,
        "{town}{comma}{region_code}{comma}{country}": 1,
        "{country}{comma}{town}": 2,
        "{region}{comma}{town}": 1,
        "{town} {flag}": 2,
        "{town} {any_flag}": 1.5,
        "{town}{bar}{other}": 4,
        "{compass} {town}": 2,
        "{title}, {town}": 1.5,
        "{title}, {town}{comma}{region_code}": 0.7,
        "{unknown}{comma}{town}": 1.5,
        "{word} {town}": 1,
        "{town} {word}": 0.7,
        "{words}{bar}{town}": 1.5,
        "{town}{bar}{words}": 1.5,
    },
    "region": {
        "{region}": 8,
        "{region}{comma}{country}": 8,
        "{unknown}{comma}{region}": 1,
        "{region} {any_flag}": 0.3,
        "{region_code}{comma}{country}": 1,
        "{unknown}{comma}{region_code}": 0.5,
        "{hamlet}, {region}": 0.5,
        "{hamlet}, {region_code}": 0.3,
        "{title}, {unknown}, {region_code}": 0.2,
        "{long_code}": 0.5,
        "{region_code}": 0.4,
        "{compass} {region}": 1.5,
    },
    "district": {"{district}": 3, "{district}{comma}{country}": 2, "{district}{comma}{region}": 1},
    "country": {
        "{country}": 20,
        "{country_code}": 0.7,
        "{flag}": 2,
        "{country} {flag}": 1,
        "{unknown}{comma}{country}": 1.5,
        "{words}{bar}{country}": 1,
        "{country}{bar}{other}": 1,
        "{hamlet}, {country}": 0.4,
        "{compass} {country}": 0.8,
        "{word} {country}": 1,
    },
}
KIND_SHARES = {"town": 0.62, "region": 0.14, "district": 0.04, "country": 0.2}
OWN_STYLES = {CYRILLIC: "cyrillic", ARABIC: "arabic", EAST_ASIAN: "asian", OTHER_SCRIPT: "other"}
STYLES = {"main": 10, "latin": 2, **dict.fromkeys(OWN_STYLES.values(), 0.25)}
COMMAS = {", ": 12, ",": 2, " ": 4, " - ": 2, "-": 0.5, "/": 0.5}
COMPASS = [
    "North",
    "South",
    "East",
    "West",
    "Central",
    "Northern",
    "Southern",
    "NW",
    "SE",
    "Greater",
]
BARS = [" / ", "/", " | ", " • ", " & ", " ✈️ "]
CASINGS = {str: 14, str.lower: 4, str.upper: 1}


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
        self.spellings = _spellings()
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


def _spellings() -> dict[tuple[int, str], list[str]]:
    key, source = pl.col("key"), pl.col("source")
    asian = key.str.contains(r"^[\p{Han}\p{Katakana}\p{Hangul}]")
    in_use = pl.max_horizontal("world_title", "english_title") >= 0.3
    mostly_name = pl.col("english_title") > pl.col("english_lower")
    style = (
        pl.when(source == Source.FLAG).then(pl.lit("flag"))
        .when(source == Source.CODE).then(pl.lit("code"))
        .when(USUAL_SHORT_FORM).then(pl.lit("short"))
        .when(source > Source.CODE).then(None)
        .when(asian).then(pl.lit("asian"))
        .when(pl.col("words") > 1).then(None)
        .when(key.str.contains(r"^\p{Arabic}")).then(pl.lit("arabic"))
        .when(key.str.contains(r"^\p{Cyrillic}")).then(pl.lit("cyrillic"))
        .when(~key.str.contains(r"^\p{Latin}")).then(pl.lit("other"))
        .when(source == Source.SHORTENED, mostly_name).then(pl.lit("short"))
        .when(in_use, pl.col("world_title") >= pl.col("world_lower")).then(pl.lit("latin"))
    )  # fmt: skip
    written = (
        pl.when(source >= Source.CODE)
        .then(key.str.to_uppercase())
        .otherwise(key.str.to_titlecase())
    )
    names = with_frequencies(all_names(), "key")
    size = load_atlas().places["population"].gather(names["place"]).log10()
    names = names.with_columns(size=size).with_columns(style=style).drop_nulls("style")
    # Of a place's spellings in one script, people use those that the lexicon has met.
    seen = pl.max_horizontal("world_title", "world_lower") > 0
    names = names.filter(seen | ~seen.any().over("place", "style") | (source >= Source.SHORTENED))
    grouped = names.group_by("place", "style", maintain_order=True).agg(written)
    return {(place, style): keys for place, style, keys in grouped.rows()}
