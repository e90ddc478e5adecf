"""Learning from geotags: how much likelier an author's geotag is if a reading is the true one.

A geotag is no label. People travel, so a true reading only raises the odds of a geotag near it,
and a string that names no place leaves the geotag anywhere that the collection's authors are.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from isogloss.places.atlas import load_atlas
from isogloss.places.distance import distance_km, to_space
from isogloss.places.points import resolve_points
from isogloss.places.usage import usual_shares

NEAR_KM = 60


@dataclass(frozen=True)
class Habits:
    """The chances that a geotag is near a true reading, or just in its region or its country."""

    near: float
    region: float
    country: float


def with_homes(posts: pl.DataFrame) -> pl.DataFrame:
    """Add `home_country`, `home_region`, and `home_lat` and `home_lon` where a point is known."""
    atlas = load_atlas()
    lat, lon = pl.col("lat"), pl.col("lon")
    areas = pl.DataFrame()
    if "place" in posts.columns:
        lat, lon = lat.fill_null(pl.col("place_lat")), lon.fill_null(pl.col("place_lon"))
        # Not `read_tags`, which needs the weights that are being trained.
        tagged = posts.select(
            name=pl.col("place").str.strip_suffix(", USA"), country="place_country"
        )
        areas = tagged.with_row_index("row").join(atlas.regions, on=["name", "country"])
    posts = posts.with_row_index("row").with_columns(home_lat=lat, home_lon=lon)
    found = [resolve_points(posts["home_lat"], posts["home_lon"], atlas), areas]
    homes = pl.concat(found, how="diagonal").unique("row", keep="first")
    homes = homes.select("row", home_country="country", home_region="region")
    return posts.join(homes, on="row", maintain_order="left").drop("row")


def log_usage_rates(authors: pl.DataFrame) -> dict[str, float]:
    counts = authors.group_by(country="home_country").len()
    countries = load_atlas().countries.join(counts, on="country", how="left").sort("country")
    expected = pl.col("population") / pl.col("population").sum() * authors.height
    # These authors wrote in English, so their spread is only a rough guide to everyone's.
    rate = 0.5 * ((pl.col("len").fill_null(0) + 10) / (expected + 10)).log()
    return dict(countries.select("country", rate.clip(-1).round(2)).rows())


def judge(
    authors: pl.DataFrame, row: NDArray[Any], place: NDArray[Any], habits: Habits
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return two arrays, shape (readings,), for the readings `place` of the authors `row`.

    The first is the likelihood ratio of the geotag. The second is the log of how much this
    collection favours the place's area, which the weights must not absorb.
    """
    atlas = load_atlas()
    of_world, of_country = usual_shares(atlas)
    table = atlas.places[place].hstack(authors.select("^home_.*$")[row])
    for shares, on in (
        (of_world, "country"),
        (of_country.drop("country"), "region"),
        (authors.group_by(country="home_country").len("in_country"), "country"),
        (authors.group_by(region="home_region").len("in_region"), "region"),
    ):
        table = table.join(shares, on=on, how="left", maintain_order="left")
    placed = authors.drop_nulls("home_lat")
    used, index = np.unique(place, return_inverse=True)
    centres = to_space(atlas.places["lat"].gather(used), atlas.places["lon"].gather(used))
    tree = cKDTree(to_space(placed["home_lat"], placed["home_lon"]))
    table = table.with_columns(
        near=(tree.query_ball_point(centres, NEAR_KM, return_length=True)[index] + 1)
        / placed.height,
        km=pl.Series(
            distance_km(table["lat"], table["lon"], table["home_lat"], table["home_lon"]),
            nan_to_null=True,
        ),
        in_country=(pl.col("in_country").fill_null(0) + 1) / authors.height,
        in_region=(pl.col("in_region").fill_null(0) + 1) / authors.height,
    )
    country_lift = pl.col("in_country") / (pl.col("of_world") + 1 / authors.height)
    usual_region = pl.col("of_world") * pl.col("of_country")
    region_lift = (pl.col("in_region") / (usual_region + 1 / authors.height)).fill_null(
        country_lift
    )
    # An area that the collection hardly covers is named by visitors, whose geotags say nothing.
    in_region = region_lift.clip(0, 1) * pl.col("region").is_not_null()
    has_point = pl.col("km").is_not_null() & (
        (pl.col("kind") == "town")
        | ((pl.col("kind") == "district") & pl.col("region").is_not_null())
    )
    near = habits.near * in_region * has_point
    region = (habits.near + habits.region) * in_region - near
    local = habits.near + habits.region + habits.country
    country = (local * country_lift.clip(0, 1) - near - region).clip(0)
    ratio = (
        near * (pl.col("km") <= NEAR_KM).fill_null(False) / pl.col("near")
        + region
        * (pl.col("region") == pl.col("home_region")).fill_null(False)
        / pl.col("in_region")
        + country * (pl.col("country") == pl.col("home_country")) / pl.col("in_country")
        + (1 - local)
    ) / (near + region + country + 1 - local)
    ratios, lifts = table.select(ratio=ratio, lift=region_lift.clip(0.1, 10).log()).fill_null(0)
    return ratios.to_numpy(), lifts.to_numpy()
