"""Names that the gazetteer lacks, found where many authors who use one live in one place."""

import numpy as np
import polars as pl

from isogloss.places.atlas import load_atlas
from isogloss.places.candidates import find_candidates
from isogloss.places.distance import distance_km
from isogloss.places.gazetteer import Gazetteer, Source, all_names
from isogloss.places.points import resolve_points
from isogloss.places.words import COMMA, list_spans, split_words
from isogloss.privacy import MIN_AUTHORS
from place_training.geotags import NEAR_KM
from place_training.tables import as_frame

_PROFILES = 2


def learn_names(authors: pl.DataFrame, posts: pl.DataFrame) -> pl.DataFrame:
    """Return rows for the gazetteer. `authors` has homes, and names its `collection`.

    A phrase must stand alone in a few profiles. Everyone who writes it, there or in one of the
    `posts`, then shows where it is.
    """
    words = split_words(authors["profile_location"])
    phrases = (
        words.group_by("row", (pl.col("before") >= COMMA).cum_sum(), maintain_order=True)
        .agg(key=pl.col("word").str.join(), words=pl.len(), text=pl.col("word").str.join(" "))
        .filter(
            pl.col("row").n_unique().over("key") >= _PROFILES, pl.col("key").str.len_chars() > 2
        )
        .unique("key", keep="first", maintain_order=True)
    )
    numbers = authors.select("author").with_row_index("user")
    texts = pl.concat([authors.select("author", text="profile_location"), posts]).join(
        numbers, on="author"
    )
    words = split_words(texts["text"])
    spans = list_spans(words).join(phrases, on="key", how="semi")
    users = spans.select("key", texts["user"].gather(words["row"].gather(spans["first"]))).unique()
    uses = phrases.join(users.sort("user").group_by("key").agg("user"), on="key").filter(
        pl.col("user").list.len() >= MIN_AUTHORS
    )
    usual = {
        level: authors.select(
            pl.len().over("collection", level) / pl.len().over("collection")
        ).to_series()
        for level in ("home_region", "home_country")
    }
    authors = authors.with_columns(
        shares.alias(f"usual_{level}") for level, shares in usual.items()
    )
    rows = []
    named = as_frame(find_candidates(uses["text"], Gazetteer(all_names().clear())))
    for number, (key, members, length) in enumerate(uses.select("key", "user", "words").rows()):
        readings = named.filter(row=number)
        spelled_out = (readings["source"] <= Source.SHORTENED) & (readings["explained"] == 1)
        known = load_atlas().places[readings["place"]].with_columns(spelled_out=spelled_out)
        known = known.filter((known["population"] >= 100_000) | (readings["explained"] == 1))
        place = _shared_place(authors[members], known)
        if place is not None:
            rows.append((place, Source.LEARNED, key, length))
    return pl.DataFrame(rows, schema=all_names().schema, orient="row").sort("key")


def _shared_place(users: pl.DataFrame, known: pl.DataFrame) -> int | None:
    """Return the finest place that most users share, unless the phrase already names it."""
    places = load_atlas().places.with_row_index("place")
    region, country = (_shared_area(users, level) for level in ("home_region", "home_country"))
    sizeable = known.filter(pl.col("population") >= 50_000)
    areas = known.filter(pl.col("kind").is_in(["country", "region"]))
    if sizeable["spelled_out"].any() or users["home_country"].mode().min() in areas["country"]:
        return None
    if region:
        if region in known["region"]:
            return None
        inside = places.filter(region=region)
        local = _local_place(users.drop_nulls("home_lat"), inside)
        return inside.filter(kind="region")["place"].item() if local is None else local
    if country is None or country in known["country"]:
        return None
    return places.filter(kind="country", country=country)["place"].item()


def _local_place(users: pl.DataFrame, places: pl.DataFrame) -> int | None:
    """Return the town that most users are in, or else a district that most are near."""
    if users.height < MIN_AUTHORS / 2:
        return None
    towns = resolve_points(users["home_lat"], users["home_lon"], load_atlas())["town"].drop_nulls()
    if len(towns) and (towns == towns.mode().min()).sum() >= users.height / 2:
        return towns.mode().min()
    districts = places.filter(kind="district")
    lat, lon = users.select("home_lat", "home_lon").to_numpy().T[:, :, None]
    km = distance_km(lat, lon, districts["lat"].to_numpy(), districts["lon"].to_numpy())
    near = districts.with_columns(km=np.median(km, axis=0)).filter(pl.col("km") <= NEAR_KM)
    return near.sort("km")["place"].first()


def _shared_area(users: pl.DataFrame, level: str) -> str | None:
    area = users[level].mode().sort()[0]
    inside = users.filter(pl.col(level) == area) if area else users.clear()
    # Junk is also shared by most of a collection's biggest area, so ask for more than chance.
    surprise = -inside[f"usual_{level}"].log().sum() - 3 * (users.height - inside.height)
    least = 0.6 if level == "home_region" else 0.85
    return area if inside.height >= least * users.height and surprise >= 8 else None
