"""Known homes: from geotags, from clear profiles, and from the user's own labels.

A home is a reading (see `isogloss.places`) with a `source`, and with `point_lat` and `point_lon`
where more than the area is known.
"""

import polars as pl

from isogloss.places.atlas import Atlas
from isogloss.places.distance import distance_km
from isogloss.places.points import resolve_points
from isogloss.places.settle import settle
from isogloss.places.tags import tag_readings

PLACE = ["level", "country", "region", "town", "city", "lat", "lon"]
HOME = ["row", *PLACE, "point_lat", "point_lon", "source"]
TAG_COLUMNS = ["lat", "lon", "place", "place_level", "place_country", "place_lat", "place_lon"]

CLEAR_PROFILE = 0.8
_SURE_TAG = 0.9
_MEDOID_POINTS = 40  # an author's commonest; the medoid costs their square


def _town_point() -> list[pl.Expr]:
    is_town = pl.col("level") == "city"
    return [pl.when(is_town).then(name).alias(f"point_{name}") for name in ("lat", "lon")]


def points_as_homes(table: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    """Resolve a table of `row`, `lat` and `lon`, dropping points that are in no country."""
    found = resolve_points(table["lat"], table["lon"], atlas)
    given = table.select("row", point_lat="lat", point_lon="lon")[found["row"]]
    return found.select(PLACE).hstack(given).select(HOME[:-1])


def geotags(tagged: pl.DataFrame, atlas: Atlas) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Resolve posts with `row` and TAG_COLUMNS. A GPS point outranks the place tag beside it.

    Return the sure places, and the readings of tags that may mean several, such as "Georgia".
    """
    tagged = tagged.with_row_index("post")
    by_point = points_as_homes(tagged.drop_nulls("lat").with_columns(row="post"), atlas)
    rest = tagged.join(by_point, left_on="post", right_on="row", how="anti", maintain_order="left")
    named = settle(tag_readings(rest, atlas), atlas)
    named = named.with_columns(rest["post"].gather(named["row"]).alias("row"))
    weight = pl.col("weight")
    is_sure = weight.sum().over("row", "country", "region") >= _SURE_TAG
    best = (
        named.filter(is_sure)
        .sort("weight", descending=True, maintain_order=True)
        .unique("row", keep="first")
    )
    both = pl.concat(
        [by_point, best.select("row", *PLACE, *_town_point())], how="vertical_relaxed"
    ).sort("row")
    doubtful = named.filter(~is_sure.any().over("row"))
    return (
        both.with_columns(tagged["row"].gather(both["row"]), source=pl.lit("geotag")),
        doubtful.with_columns(tagged["row"].gather(doubtful["row"])),
    )


def geotag_homes(tags: pl.DataFrame) -> pl.DataFrame:
    """One home per row: the medoid of its points, or else the area that it tags most."""
    tags = tags.with_columns(pl.col("point_lat", "point_lon").round(3))
    counted = (
        tags.group_by(HOME, maintain_order=True)
        .len("tags")
        .with_columns(in_region=pl.sum("tags").over("row", "country", "region"))
        .sort("tags", descending=True, maintain_order=True)
        .with_row_index("tag")
    )
    points = (
        counted.drop_nulls("point_lat").group_by("row", maintain_order=True).head(_MEDOID_POINTS)
    )
    ends = points.select("row", "tag", "tags", "point_lat", "point_lon")
    pairs = ends.join(ends, on="row", maintain_order="left_right")
    km = distance_km(*pairs.select("point_lat", "point_lon", "point_lat_right", "point_lon_right"))
    medoids = (
        pairs.with_columns(cost=(pl.Series(km) * pl.col("tags_right")).round().cast(pl.Int64))
        .group_by("row", "tag")
        .agg(pl.sum("cost"))
        .sort("cost", "tag")
        .unique("row", keep="first")
    )
    finalists = counted.filter(
        pl.col("point_lat").is_null() | pl.col("tag").is_in(medoids["tag"].implode())
    )
    best_first = [pl.col("level") != "country", "in_region", pl.col("point_lat").is_not_null()]
    ranked = finalists.sort(best_first, descending=True, maintain_order=True)
    return ranked.unique("row", keep="first").sort("row").select(HOME)


def profile_homes(readings: pl.DataFrame) -> pl.DataFrame:
    """Homes for the rows whose profile has one clear reading of a region or a town."""
    clear = readings.filter(pl.col("weight") >= CLEAR_PROFILE, pl.col("level") != "country")
    return clear.select("row", *PLACE, *_town_point(), source=pl.lit("profile"))


def first_homes(*by_rank: pl.DataFrame) -> pl.DataFrame:
    """Keep each row's home from the earliest table that has one."""
    homes = pl.concat([table.select(HOME) for table in by_rank], how="vertical_relaxed")
    return homes.unique("row", keep="first").sort("row").with_columns(pl.col("row").cast(pl.UInt32))


def as_points(homes: pl.DataFrame) -> pl.DataFrame:
    """Return homes as readings at their own points, to about 5 km so that many coincide."""
    return homes.with_columns(
        level=pl.when(pl.col("point_lat").is_null()).then("level").otherwise(pl.lit("city")),
        lat=pl.coalesce((pl.col("point_lat") * 20).round() / 20, "lat"),
        lon=pl.coalesce((pl.col("point_lon") * 20).round() / 20, "lon"),
        weight=1.0,
    )
