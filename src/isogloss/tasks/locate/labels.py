"""The user's own known homes."""

from dataclasses import replace
from os import PathLike

import polars as pl

from isogloss.errors import IsoglossError, warn
from isogloss.places.atlas import Atlas
from isogloss.places.profiles import read_profiles
from isogloss.posts import Posts
from isogloss.read import Source, parse_points, read_table
from isogloss.tasks.locate.evidence import Evidence
from isogloss.tasks.locate.homes import CLEAR_PROFILE, PLACE, first_homes, points_as_homes

_SYNONYMS = {
    "author": ("author_id", "user", "user_id", "userid", "username", "screen_name", "handle"),
    "lat": ("latitude",),
    "lon": ("lng", "long", "longitude"),
    "region": ("state", "province"),
}


def read_labels(source: Source, atlas: Atlas) -> pl.DataFrame:
    """Return a home for each `author`, from `lat` and `lon` or else from `region`."""
    name = str(source) if isinstance(source, str | PathLike) else "labels"
    table = read_table(source)
    for field, others in _SYNONYMS.items():
        found = next((column for column in (field, *others) if column in table.columns), None)
        table = table.rename({found: field}) if found else table
    if "author" not in table.columns or not (
        {"lat", "lon"} <= set(table.columns) or "region" in table.columns
    ):
        raise IsoglossError(
            f"{name}: has the columns {', '.join(table.columns)}. Labels need author, with lat "
            "and lon or with region."
        )
    return homes_of(table, atlas, name)


class ColumnLabels:
    """Regions from a column of the posts, if one is named: of their authors, or of each post."""

    def __init__(self, posts: Posts, column: str | None, unit: str, atlas: Atlas) -> None:
        self.unit = unit
        self.homes: pl.DataFrame | None = None
        if column:
            key = pl.col("author") if unit == "author" else pl.int_range(pl.len()).cast(pl.String)
            region = pl.col(column).cast(pl.String).str.strip_chars().replace("", None)
            table = posts.table.select(author=key, region=region).collect()
            self.homes = homes_of(table, atlas, f"--label-column {column}")

    def beside(self, given: pl.DataFrame | None) -> pl.DataFrame | None:
        """Add authors' homes to those from a labels file, which win."""
        if self.homes is None or self.unit == "post":
            return given
        both = pl.concat(
            [self.homes] if given is None else [given, self.homes], how="vertical_relaxed"
        )
        return both.unique("author", keep="first", maintain_order=True)

    def tagging(self, evidence: Evidence) -> Evidence:
        """Put posts' regions in place of their geotags."""
        if self.homes is None or self.unit == "author":
            return evidence
        tags = self.homes.with_columns(row=pl.col("author").cast(pl.UInt32))
        return replace(evidence, tags=first_homes(tags, evidence.tags))

    def as_tags(self, evidence: Evidence) -> Evidence:
        """Put authors' regions, too, in place of their geotags: for a part of a collection, whose
        labels from a file must be the same as every other part's."""
        if self.homes is None or self.unit == "post":
            return self.tagging(evidence)
        rows = evidence.authors.to_frame("author").with_row_index("row")
        return replace(evidence, tags=first_homes(rows.join(self.homes, "author"), evidence.tags))


def homes_of(table: pl.DataFrame, atlas: Atlas, name: str) -> pl.DataFrame:
    """Resolve text columns `author`, and any of `lat`, `lon` and `region`, skipping blanks."""
    columns = ["author", "lat", "lon", "region"]
    table = table.select(
        pl.col(c) if c in table.columns else pl.lit(None, pl.String).alias(c) for c in columns
    )
    table = table.drop_nulls("author").filter(pl.any_horizontal(pl.col(columns[1:]).is_not_null()))
    table = table.unique(maintain_order=True).with_row_index("row")
    by_point = points_as_homes(parse_points(table).drop_nulls("lat"), atlas)
    by_name = _named_regions(table.join(by_point, on="row", how="anti").sort("row"), atlas)
    homes = first_homes(
        *(part.with_columns(source=pl.lit("labels")) for part in (by_point, by_name))
    )

    unread = table.join(homes, on="row", how="anti").sort("row")
    if unread.height:
        region, point = unread["region"][0], f"{unread['lat'][0]}, {unread['lon'][0]}"
        example = f"{region} is not a region" if region else f"{point} is not a point on land"
        if unread.height * 2 > table.height or unread["region"].count():
            raise IsoglossError(
                f"{name}: {example}. Give lat and lon in degrees, or a code such as US-TX."
            )
        warn(f"{name}: {unread.height} of {table.height} labels were left out; {example}.")
    homes = homes.with_columns(author=table["author"].gather(homes["row"])).drop("row")
    split = homes.filter(pl.col("region").n_unique().over("author") > 1)
    if split.height:
        raise IsoglossError(f"{name}: {split['author'][0]} has homes in several regions. Keep one.")
    return homes.unique("author", keep="first", maintain_order=True)


def _within_one_country(given: pl.DataFrame, regions: pl.DataFrame) -> pl.DataFrame:
    """Read values such as DE and Georgia as US states, if only the US has a region for them all."""
    forms = (pl.col("key").str.replace("^..-", ""), pl.col("name").str.to_uppercase())
    short = pl.concat(
        regions.select(nation=pl.col("key").str.head(2), key=form, code="key") for form in forms
    )
    found = given.join(short, on="key")
    values = given["key"].n_unique()
    whole = found.filter(pl.col("key").n_unique().over("nation") == values)
    # One value alone, such as UK, is too easily a region of somewhere else.
    settled = values > 1 and whole["nation"].n_unique() == 1
    return whole.select("row", key="code").head(whole.height * settled)


def _named_regions(table: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    """Read each `region` as a code in any case, as one country's short code or name, or else as
    a name that is clear by itself."""
    regions = atlas.regions.with_columns(key=pl.col("region").str.to_uppercase())
    given = table.select("row", key=pl.col("region").str.to_uppercase())
    rest = given.join(regions, on="key", how="anti").drop_nulls()
    readings = read_profiles(table["region"], atlas).filter(pl.col("level") != "country")
    clear = (
        readings.group_by("row", "region")
        .agg(pl.sum("weight"))
        .filter(pl.col("weight") >= CLEAR_PROFILE)
    )
    spelled = clear.select(
        table["row"].gather(clear["row"]), key=pl.col("region").str.to_uppercase()
    )
    keys = pl.concat([given, _within_one_country(rest, regions), spelled])
    found = keys.join(regions, on="key", maintain_order="left")
    nothing = {
        "town": pl.UInt32,
        "city": pl.String,
        "point_lat": pl.Float64,
        "point_lon": pl.Float64,
    }
    found = found.with_columns(
        (pl.lit(None, kind).alias(c) for c, kind in nothing.items()), level=pl.lit("region")
    )
    return found.select("row", *PLACE, "point_lat", "point_lon")
