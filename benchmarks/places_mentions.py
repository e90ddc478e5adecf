"""Place mentions in posts: the gazetteer's scan beside spaCy's entity recogniser.

Posts have no labelled mentions, so their geotags stand in. People also write about distant places,
which keeps every method far below 100%.
"""

import polars as pl
from common import show, timed
from places_common import arguments
from places_data import covid_posts

from isogloss.places.atlas import load_atlas
from isogloss.places.distance import distance_km
from isogloss.places.mentions import find_mentions
from isogloss.places.points import resolve_points
from isogloss.places.spacy_mentions import find_mentions_with_spacy
from isogloss.text.tokens import tokenize

METHODS = {"gazetteer": find_mentions, "spaCy en_core_web_sm": find_mentions_with_spacy}


def score(readings: pl.DataFrame, posts: pl.DataFrame) -> dict[str, float]:
    homes = resolve_points(posts["lat"], posts["lon"], load_atlas())
    best = readings.filter(pl.col("weight").sum().over("mention") >= 0.5).unique(
        "mention", keep="first"
    )
    best = best.join(homes, on="row", suffix="_home")
    km = distance_km(best["lat"], best["lon"], best["lat_home"], best["lon_home"])
    area = pl.coalesce("region", "country")
    fits = best.filter(
        pl.when(level="city")
        .then(km <= 161)
        .otherwise((area == pl.col("region_home")) | (area == pl.col("country_home")))
    )
    return {
        "mentions": best.height,
        "fit the geotag, % of mentions": 100 * fits.height / best.height,
        "posts with one that fits, %": 100 * fits["row"].n_unique() / posts.height,
    }


if __name__ == "__main__":
    options = arguments(__doc__)
    posts = covid_posts(options.data).filter(split=options.split)
    posts = posts.unique("author", keep="first", maintain_order=True)
    tokens, rows = tokenize(posts["text"]), []
    for method, find in METHODS.items():
        find(tokenize(posts["text"].head(50)), load_atlas())
        seconds, readings = timed(find, tokens, load_atlas())
        rate = round(posts.height / seconds)
        rows.append({"method": method, **score(readings, posts), "posts per second": rate})
    show(f"Mentions in a post by each of {posts.height} {options.split} authors of geocov19", rows)
