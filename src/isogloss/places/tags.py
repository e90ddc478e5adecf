"""Reading the place that an author tagged a post with."""

import polars as pl

from isogloss.places.atlas import Atlas
from isogloss.places.distance import distance_km
from isogloss.places.levels import coarsen
from isogloss.places.points import resolve_points
from isogloss.places.profiles import read_profiles
from isogloss.places.readings import READING_SCHEMA

TAG_SCHEMA = pl.Schema(
    {
        "place": pl.String(),
        "place_level": pl.String(),
        "place_country": pl.String(),
        "place_lat": pl.Float64(),
        "place_lon": pl.Float64(),
    }
)
# A city's box can reach far beyond its centre, over islands or open water.
_SAME_TOWN_KM = 60


def tag_readings(frame: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    """Return each row's readings. A tag that is only a name can be as ambiguous as a profile, and
    is read like one; any other has one reading."""
    bare = pl.all_horizontal(pl.col(TAG_SCHEMA.names()[1:]).is_null())
    names = read_profiles(frame.select(pl.when(bare).then("place")).to_series(), atlas)
    return pl.concat([names, read_tags(frame.with_columns(pl.when(~bare).then("place")), atlas)])


def read_tags(frame: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    """Return the best reading of each row's tag, never finer than its `place_level`."""
    columns = list(TAG_SCHEMA)
    rows = frame.select(columns).cast(TAG_SCHEMA).with_row_index("row")
    tags = rows.select(columns).unique(maintain_order=True).with_row_index("row")
    by_point = resolve_points(tags["place_lat"], tags["place_lon"], atlas)
    named = _named(tags, atlas)
    at_point = named.filter(pl.col("km") <= _SAME_TOWN_KM, pl.col("weight") >= 0.05, level="city")
    coarse = pl.col("place_level").is_in(["region", "country"])
    # From the most to the least telling: the first reading of each tag is kept.
    choices = [
        coarsen(_with_country(tags.filter(place_level="country"), atlas), "country", atlas),
        coarsen(named.filter(place_level="country"), "country", atlas),
        coarsen(_regions_first(named.filter(place_level="region")), "region", atlas),
        at_point.filter(~coarse.fill_null(False)).with_columns(weight=1.0),
        *(
            coarsen(_of_level(by_point, tags, level), level, atlas)
            for level in ("country", "region")
        ),
        _in_tagged_country(by_point, tags),
        named.filter(place_level="city", level="city").filter(pl.col("weight") >= 0.05),
        named,
        _with_country(tags, atlas),
    ]
    best = pl.concat(choice.select(*READING_SCHEMA) for choice in choices).unique(
        "row", keep="first"
    )
    found = tags.join(best, on="row").drop("row")
    return rows.join(found, on=columns, nulls_equal=True, maintain_order="left").select(
        *READING_SCHEMA
    )


def _named(tags: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    """Return the readings of each name that lie in the tag's country, with weights out of one."""
    weight = pl.col("weight")
    readings = read_profiles(tags["place"], atlas, floor=1e-9)
    named = _in_tagged_country(readings, tags).filter(
        weight.sum().over("row")
        >= pl.when(pl.col("place_country").is_null()).then(0.3).otherwise(0.01)
    )
    km = distance_km(named["lat"], named["lon"], named["place_lat"], named["place_lon"])
    return named.with_columns(weight / weight.sum().over("row"), km=km)


def _in_tagged_country(readings: pl.DataFrame, tags: pl.DataFrame) -> pl.DataFrame:
    return readings.join(tags, on="row", maintain_order="left").filter(
        (pl.col("country") == pl.col("place_country")).fill_null(True)
    )


def _of_level(readings: pl.DataFrame, tags: pl.DataFrame, level: str) -> pl.DataFrame:
    return _in_tagged_country(readings, tags).filter(place_level=level)


def _regions_first(named: pl.DataFrame) -> pl.DataFrame:
    # "Washington, USA" at this level is the state, however well known the city is.
    fit = pl.col("weight") * pl.when(level="region").then(1).otherwise(0.01)
    fitted = named.with_columns(weight=fit / fit.sum().over("row"))
    return fitted.sort("weight", descending=True, maintain_order=True).with_columns(
        pl.col("weight").sum().over("row", "country", "region")
    )


def _with_country(tags: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    found = tags.select("row", country="place_country").join(atlas.countries, on="country")
    countries = found.with_columns(level=pl.lit("country"), weight=1.0)
    return pl.concat([READING_SCHEMA.to_frame(), countries], how="diagonal")
