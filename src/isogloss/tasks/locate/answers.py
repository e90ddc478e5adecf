"""From probabilities of cells to the likeliest country, region, city and point."""

from collections.abc import Collection

import numpy as np
import polars as pl

from isogloss.places.levels import at_area_centres
from isogloss.stats.products import add_by_group, dense_times
from isogloss.stats.sparse import from_entries, times_dense
from isogloss.stats.thinning import thinned
from isogloss.tasks.locate.cell_plan import is_outside
from isogloss.tasks.locate.cells import Floats
from isogloss.tasks.locate.named_towns import named_towns
from isogloss.tasks.locate.problem import Problem, Rows

_REGION_WORTH = 10  # against 1 for being near, so that nearness only settles close calls


class Answerer:
    def __init__(self, problem: Problem) -> None:
        self.problem, cells = problem, problem.cells
        self.countries, self.in_country = cells.members("country")
        km = cells.distances
        # A point is worth most when near the author, and a little less for each km beyond.
        self.worth: Floats = np.asarray(
            1 / (1 + (km / 161) ** 6)
            + 0.5 * np.exp(-np.minimum(km / 30, 30))
            - np.minimum(km, 5000) / 2000,
            np.float32,
        )
        # A cell that stands for the rest of a country answers with its most populous region.
        shares = cells.region_shares
        self.region_of_cell = shares.argmax(axis=1)
        used, self.column = np.unique(self.region_of_cell, return_inverse=True)
        largest = shares.max(axis=1).toarray()
        self.in_region = from_entries(
            np.arange(len(cells)), self.column, largest, (len(cells), len(used))
        )

    def best(self, rows: Rows, chances: Floats) -> pl.DataFrame:
        """Return each row's best `cell` and its `region`, and the likeliest `country`."""
        each = np.arange(len(rows))
        by_region, by_country = (dense_times(chances, m) for m in (self.in_region, self.in_country))
        worth = times_dense(thinned(chances, np.full(len(rows), 0.5)), self.worth)
        add_by_group(worth, _REGION_WORTH * by_region, self.column)
        cell = worth.argmax(axis=1)
        region = self.problem.cells.regions[self.region_of_cell[cell]]
        return pl.DataFrame(
            {
                "row": rows.astype(np.uint32),
                "cell": cell.astype(np.uint32),
                "p_cell": chances[each, cell],
                "region": region["region"],
                "region_country": region["country"],
                "p_region": by_region[each, self.column[cell]],
                "country": self.countries.gather(by_country.argmax(axis=1)),
                "p_country": by_country.max(axis=1),
            }
        )

    def with_towns(
        self, best: pl.DataFrame, signals: Collection[str], *, blind: bool = False
    ) -> pl.DataFrame:
        """Add `town`, `p_town`, `lat` and `lon`: a town that the row names in its cell, or else
        the cell's main one."""
        cells, towns = self.problem.cells, self.problem.atlas.towns
        main = cells.table.select("town", "town_share", "lat", "lon")[best["cell"]]
        named = named_towns(self.problem, signals, blind=blind).rename({"town": "named"})
        both = best.hstack(main).join(named, on=["row", "cell"], how="left", maintain_order="left")
        town, share = pl.coalesce("named", "town"), pl.col("town_share")
        share = (
            pl.when(pl.col("named") == pl.col("town"))
            .then(pl.max_horizontal(share, "sure"))
            .otherwise(pl.coalesce("sure", share))
        )
        both = both.with_columns(
            town=town,
            p_town=pl.when(town.is_not_null()).then(pl.col("p_cell") * share).otherwise(0),
        )
        centres = [
            pl.coalesce(towns[axis].gather(both["town"]), axis).alias(axis)
            for axis in ("lat", "lon")
        ]
        return both.with_columns(centres).drop("named", "sure", "town_share")


def certain(homes: pl.DataFrame) -> pl.DataFrame:
    """Return homes that are known to a point in the form of answers."""
    sure = pl.lit(1.0, pl.Float32)
    return homes.select(
        pl.col("row", "region", "country", "town", "lat", "lon"),
        region_country="country",
        p_region=sure,
        p_country=sure,
        p_town=pl.col("town").is_not_null() * sure,
    )


def back_off(
    answers: pl.DataFrame, min_confidence: float, level: str, problem: Problem
) -> pl.DataFrame:
    """Return the place columns, at the finest level up to `level` that is sure enough.

    At confidence 0 the answer is the best region, with the best point inside it.
    """
    answers = answers.with_columns(city=problem.atlas.towns["city"].gather(answers["town"]))
    forced = min_confidence == 0

    def sure(chance: str, threshold: float = min_confidence) -> pl.Expr:
        return (pl.col("informed") | forced) & (
            pl.col(chance).cast(pl.Float64).round(4) >= threshold
        )

    region = sure("p_region") & ~is_outside(pl.col("region")) & (level != "country")
    city = (
        sure("p_town", 1 if forced else min_confidence)
        & pl.col("city").is_not_null()
        & (level == "city")
    )
    confidence = (
        pl.when(city)
        .then("p_town")
        .when(region)
        .then("p_region")
        .when(sure("p_country"))
        .then("p_country")
    )
    placed = answers.select(
        country=pl.when(city | region)
        .then("region_country")
        .when(sure("p_country"))
        .then("country"),
        region=pl.when(region).then("region"),
        city=pl.when(city).then("city"),
        lat="lat",
        lon="lon",
        confidence=confidence.cast(pl.Float64).clip(0, 1).round(4),
    )
    return placed if forced and level == "city" else at_area_centres(placed, problem.atlas)
