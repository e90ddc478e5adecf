"""Every name of every place."""

from enum import IntEnum
from functools import cache

import numpy as np
import polars as pl

from isogloss.places.atlas import DATA, load_atlas
from isogloss.places.columns import Columns, select
from isogloss.places.key_index import KeyIndex
from isogloss.places.usage import log_usage
from isogloss.places.writing import COUNTRY_SCRIPTS, LATIN

LEARNED_NAMES = DATA / "learned_names.parquet"
KINDS = ("town", "district", "region", "country")
TOWN, DISTRICT, REGION, COUNTRY = range(4)


class Source(IntEnum):
    """How a place comes by a name, from the most to the least direct."""

    MAIN = 0
    OTHER = 1  # another language, or an older name
    SHORTENED = 2  # without "County", "City", "upon Tyne" and the like
    CODE = 3  # an ISO or postal code
    CAPITALS = 4  # a listed abbreviation or an airport's code
    INITIALS = 5
    FLAG = 6
    LEARNED = 7  # used by many authors who live there


@cache
def all_names() -> pl.DataFrame:
    """Return `key` (the plain name without spaces), its number of `words`, `place`, `source`."""
    return pl.read_parquet(DATA / "names.parquet").with_columns(pl.col("place").cum_sum())


@cache
def wider_names() -> pl.Series:
    """Return the keys of continents and the like, which are real but lie in no one country."""
    return pl.read_parquet(DATA / "wider_names.parquet")["key"]


class Gazetteer:
    """The atlas's names and some more, with the facts about their places that readers weigh."""

    def __init__(self, more_names: pl.DataFrame) -> None:
        self.names = pl.concat([all_names(), more_names], rechunk=True)
        self.facts = _place_facts()
        self._index = KeyIndex(self.names["key"])

    def look_up(self, keys: pl.Series) -> Columns:
        """Return the places of distinct keys, by `query` (a key's position) and then by `fame`."""
        query, row = self._index.matches(keys)
        found = {name: self.names[name].to_numpy()[row] for name in ("place", "source", "words")}
        found |= {name: values[found["place"]] for name, values in self.facts.items()}
        direct = (found["source"] == Source.MAIN) | (found["source"] == Source.LEARNED)
        found |= {"query": query, "fame": found["size"] + found["usage"] / 2 + direct}
        # A key's rows come in the order of the file, so the stable sort leaves no ties to chance.
        return select(found, np.argsort(query * 16.0 - found["fame"], kind="stable"))


@cache
def bundled_gazetteer() -> Gazetteer:
    return Gazetteer(pl.read_parquet(LEARNED_NAMES))


def _place_facts() -> Columns:
    # Always the bundled regions: people write "Texas" whatever areas the analyst has drawn.
    atlas = load_atlas()
    facts = atlas.places.select(
        pl.col("kind").cast(pl.Enum(KINDS)).to_physical(),
        pl.col("country").cast(pl.Enum(atlas.countries["country"])).to_physical(),
        pl.col("region")
        .cast(pl.Enum(atlas.regions["region"]), strict=False)
        .to_physical()
        .add(1)
        .fill_null(0),
        pl.col("lat", "lon").cast(pl.Float32),
        size=pl.col("population").clip(200).cast(pl.Float32).log10(),
    )
    of_countries = atlas.countries.select(
        usage=log_usage(pl.col("country")).cast(pl.Float32),
        script=pl.col("country").replace_strict(
            COUNTRY_SCRIPTS, default=LATIN, return_dtype=pl.Int8
        ),
    )
    return {
        column.name: column.to_numpy() for column in facts.hstack(of_countries[facts["country"]])
    }
