"""The examples that the profile reader learns from."""

import numpy as np
import polars as pl

from isogloss.places.candidates import Candidates, find_candidates
from isogloss.places.features import describe
from isogloss.places.gazetteer import TOWN, Source, bundled_gazetteer
from isogloss.places.qualifiers import IN_COUNTRY
from isogloss.places.ranker import place_cues, span_cues
from isogloss.places.words import COMMA, EDGE
from place_training.fit import Examples
from place_training.geotags import Habits, judge
from place_training.tables import as_frame

HABITS = Habits(near=0.66, region=0.1, country=0.14)
# How much less a reading counts when another accounts for a whole "Town, Area".
OUTDONE = 0.02
SYNTHETIC_WEIGHT = 0.35


def from_authors(authors: pl.DataFrame, *, worldwide: bool) -> Examples:
    candidates = find_candidates(authors["profile_location"], bundled_gazetteer())
    table = as_frame(candidates)
    likelihood, lift = judge(authors, table["row"].to_numpy(), table["place"].to_numpy(), HABITS)
    # Without this, a traveller's geotag would count against a profile that could not be plainer.
    doubt = np.where(_is_plain(table), OUTDONE, 1)
    items = pl.DataFrame(
        {
            "group": table["row"],
            "author": authors["author"].gather(table["row"]),
            "likelihood": likelihood * np.where(table["explained"] == 1, 1, doubt),
            "lift": lift,
            "likelihood_of_none": doubt,
            "weight": 1.0,
        }
    )
    # A local collection would teach that "Springfield" is always its own.
    used = _cues(candidates).with_columns(pl.when(worldwide).then("reading"))
    return Examples(describe(candidates), used, items)


def _cues(candidates: Candidates) -> pl.DataFrame:
    return span_cues(candidates)[candidates.table["span"]].hstack(place_cues(candidates))


def _is_plain(table: pl.DataFrame) -> pl.Series:
    plain = pl.all_horizontal(
        pl.col("explained") == 1,
        pl.col("source") == Source.MAIN,
        pl.col("before") == EDGE,
        pl.col("after") == COMMA,
        pl.col("lower") == 0,
    )
    return table.select(plain.any().over("row")).to_series()


def bare_names(authors: pl.DataFrame) -> pl.DataFrame:
    """Take "Dubai, UAE" apart, for each half shows what its name means when it stands alone."""
    parts = authors.select("author", part=pl.col("profile_location").str.split(",")).filter(
        pl.col("part").list.len() == 2
    )
    candidates = find_candidates(parts["part"].list.join(","), bundled_gazetteer())
    table = as_frame(candidates)
    links = pl.DataFrame(candidates.links).filter(relation=IN_COUNTRY)
    town, country = table[links["head"]], table[links["qualifier"]]
    whole = (town["before"] == EDGE) & (town["after"] == COMMA) & (town["size"] >= 5.3)
    whole &= (country["before"] == COMMA) & (country["after"] == EDGE) & (town["kind"] == TOWN)
    halves = [
        parts[half["row"]].select(
            "author", profile_location=pl.col("part").list.get(side), meant=half["place"]
        )
        for side, half in enumerate([town.filter(whole), country.filter(whole)])
    ]
    return pl.concat(halves).unique(
        ["author", "profile_location"], keep="first", maintain_order=True
    )


def from_labelled(profiles: pl.DataFrame) -> Examples:
    """`meant` is the place that each profile names, or null."""
    candidates = find_candidates(profiles["profile_location"], bundled_gazetteer())
    table = as_frame(candidates)
    table = table.with_columns(meant=profiles["meant"].gather(table["row"]))
    chosen, junk = pl.col("meant").eq_missing(pl.col("place")), pl.col("meant").is_null()
    items = table.select(
        group="row",
        author=profiles["author"].gather(table["row"]),
        # Stray names slip into the ordinary words, so no label is quite certain.
        likelihood=chosen + 1e-3 * junk,
        lift=0.0,
        likelihood_of_none=junk + 1e-5,
        weight=SYNTHETIC_WEIGHT * (junk | chosen.any().over("row")),
    )
    return Examples(describe(candidates), _cues(candidates), items)
