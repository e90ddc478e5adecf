"""Choose the cells: finest where labelled authors are densest, and wherever evidence points."""

import numpy as np
import polars as pl

from isogloss.places.atlas import Atlas, load_atlas
from isogloss.places.distance import distance_km
from isogloss.places.usage import usual_shares
from isogloss.stats.totals import Keyed
from isogloss.tasks.locate.cells import Cells

_EXTRA_CELLS = 200  # beyond one for each region
_MENTIONED_REGIONS = 60
_MENTION_AUTHORS = 10  # all mentions together count as at most this many
_MANY_LABELS = 50
_WORLD_AUTHORS = 3
_REACH_KM = 120  # a town further than this from a cell is no better served by it
_MIN_SPACING_KM = 12
_OUTSIDE = "-~"  # after a country's code: its land outside every region
_PLACE = ("level", "country", "region", "town", "lat", "lon")

Demand = tuple[Keyed, Keyed, Keyed]  # labels, profiles and mentions


def name_outside(readings: pl.DataFrame) -> pl.DataFrame:
    """Give a region to places outside all of the user's own areas, so that they get cells too."""
    outside = pl.when(pl.col("level") != "country").then(pl.col("country") + _OUTSIDE)
    return readings.with_columns(region=pl.coalesce("region", outside))


def is_outside(region: pl.Expr) -> pl.Expr:
    return region.str.ends_with(_OUTSIDE)


def count_demand(labels: pl.DataFrame, profiles: pl.DataFrame, mentions: pl.DataFrame) -> Demand:
    """Add up each kind of reading by place."""
    weight = pl.col("weight").cast(pl.Float64)
    return (
        Keyed.of(labels.select(*_PLACE, weight), "weight"),
        Keyed.of(profiles.select(*_PLACE, weight * (weight > 0.1)), "weight"),
        Keyed.of(mentions.select(*_PLACE, weight, likely=weight > 0.2, len=1), "weight", "len"),
    )


def plan_cells(wanted: Demand, others: list[pl.DataFrame], atlas: Atlas, least: int = 0) -> Cells:
    """`others` are the labels of people who are not among the rows. A cell with fewer than `least`
    labels is merged into the others of its region."""
    labels, profiles, mentions = (
        each.table.with_columns(pl.col("weight").round(6)) for each in wanted
    )
    labels, regions = pl.concat([labels, *others], how="diagonal_relaxed"), _regions(atlas)
    mention_weight = pl.col("weight") / (pl.sum("weight") / _MENTION_AUTHORS).clip(5)
    # Unlabelled authors' places count for little, but decide where there are few labels.
    demand = pl.concat(
        part.select("country", "region", "town", "lat", "lon", weight=weight)
        for part, weight in (
            (labels, pl.col("weight")),
            (profiles.filter(pl.col("weight") > 0), pl.col("weight") * 0.3),
            (_most_mentioned(mentions), mention_weight),
        )
    )
    seeds = _seeds(demand, regions)
    countries = pl.concat([part["country"] for part in (labels, profiles, mentions)]).unique()
    # With few labels, an author may well be in a country that nobody has named.
    anywhere = float(labels["weight"].sum()) < _MANY_LABELS
    rest = atlas.countries.filter(pl.col("country").is_in(countries.implode()) | anywhere)
    table = pl.concat([seeds, rest.select("country", "lat", "lon")], how="diagonal_relaxed")
    talk = mentions.with_columns(row=0, weight=mention_weight)

    def counted(table: pl.DataFrame) -> Cells:
        table = _with_guesses(table, regions, labels, atlas)
        # Where labels are few, the places that the collection talks about say where it is from.
        talked_of = Cells(table, regions).spread(talk, 1).toarray()[0]
        return _counted(table.with_columns(pl.col("guess") + talked_of), regions, labels)

    cells, size = counted(table), pl.col("labels")
    if not least:
        return cells
    is_largest = size.rank("ordinal", descending=True).over("country", "region") == 1
    return counted(table.filter(cells.table.select(is_largest | (size >= least)).to_series()))


def _regions(atlas: Atlas) -> pl.DataFrame:
    columns = ["region", "country", "population", "lat", "lon"]
    covered = atlas.regions.group_by("country").agg(covered=pl.sum("population"))
    outside = atlas.countries.join(covered, on="country", how="left", maintain_order="left")
    people = outside["population"].cast(pl.Int64) - outside["covered"].fill_null(0)
    # A small remainder is only the disagreement of two population counts.
    outside = outside.with_columns(
        region=pl.col("country") + _OUTSIDE,
        population=pl.when((atlas is not load_atlas()) | pl.col("covered").is_null())
        .then(people.clip(1))
        .otherwise(0),
    )
    return pl.concat(
        [atlas.regions.select(columns), outside.select(columns)], how="vertical_relaxed"
    )


def _most_mentioned(mentions: pl.DataFrame) -> pl.DataFrame:
    likely = mentions.filter("likely").drop_nulls("region")
    top = likely.group_by("region").agg(pl.sum("len")).sort("len", "region", descending=True)
    return likely.join(top.head(_MENTIONED_REGIONS), on="region", how="semi", maintain_order="left")


def _seeds(demand: pl.DataFrame, regions: pl.DataFrame) -> pl.DataFrame:
    """Give each region its main town, then add towns that many are far from (facility location)."""
    demand = demand.drop_nulls("region")
    towns = (
        demand.drop_nulls("town")
        .sort("weight", "lat", "lon", descending=True)
        .group_by("region", "town")
        .agg(pl.first("country", "lat", "lon"), pl.sum("weight").round(4))
        .sort("weight", "town", descending=True)
    )
    lat, lon, weight = (towns[name].to_numpy() for name in ("lat", "lon", "weight"))
    region = towns["region"].rank("dense").to_numpy()
    _, chosen, main = np.unique(region, return_index=True, return_inverse=True)
    gaps = np.minimum(distance_km(lat, lon, lat[chosen[main]], lon[chosen[main]]), _REACH_KM)
    for _ in range(min(_EXTRA_CELLS, len(weight))):
        gains = weight * gaps * (gaps > _MIN_SPACING_KM)
        best = gains.argmax()
        if gains[best] < min(_REACH_KM * 2, weight.sum()):
            break
        chosen, near = np.append(chosen, best), np.flatnonzero(region == region[best])
        gaps[near] = np.minimum(gaps[near], distance_km(lat[near], lon[near], lat[best], lon[best]))
    townless = regions.join(demand, on="region", how="semi").join(towns, on="region", how="anti")
    both = pl.concat([towns[chosen], townless], how="diagonal_relaxed")
    return both.select("country", "region", "town", "lat", "lon").sort("region", "town")


def _with_guesses(
    table: pl.DataFrame, regions: pl.DataFrame, labels: pl.DataFrame, atlas: Atlas
) -> pl.DataFrame:
    """Imagine a few authors spread as the world's are, and two more in each country with labels."""
    part = (pl.col("population") + 1e-3) / (pl.col("population") + 1e-3).sum().over("country")
    labelled = pl.col("country").is_in(labels["country"].unique().implode())
    usual = usual_shares(atlas)[0]
    of_world = pl.col("country").replace_strict(usual["country"], usual["of_world"])
    in_country = 0.005 + _WORLD_AUTHORS * of_world + 2 * labelled
    imagined = regions.select("region", "country", guess=part * in_country)
    unplaced = (
        imagined.join(table, on="region", how="anti")
        .group_by("country")
        .agg(rest=pl.sum("guess").round(9))
    )
    joined = table.join(
        imagined.drop("country"), on="region", how="left", maintain_order="left"
    ).join(unplaced, on="country", how="left", maintain_order="left")
    guess = pl.coalesce(pl.col("guess") / pl.len().over("region"), "rest", 0) + 1e-4
    return joined.with_columns(guess=guess, labels=0.0).drop("rest")


def _counted(table: pl.DataFrame, regions: pl.DataFrame, labels: pl.DataFrame) -> Cells:
    """Count the labels in each cell. Those known only by region follow those known by point."""
    placed = Cells(table, regions).cover(labels.filter(level="city"))
    cell, at_seed = (
        placed["cell"].to_numpy(),
        placed["town"].eq_missing(table["town"].gather(placed["cell"])),
    )
    sure = placed.get_column("town_share", default=pl.Series([1.0])).fill_null(1)  # of saved cells
    counts = np.bincount(cell, placed["weight"], table.height)
    in_town = np.bincount(cell, placed["weight"] * at_seed * sure, table.height)
    # One imagined author, half in the town, keeps a single label from looking certain.
    table = table.with_columns(
        labels=counts.astype(float), town_share=(in_town + 0.5) / (counts + 1)
    )
    by_area = Cells(table, regions).spread(labels.filter(level="region").with_columns(row=0), 1)
    return Cells(table.with_columns(labels=counts + by_area.toarray()[0]), regions)
