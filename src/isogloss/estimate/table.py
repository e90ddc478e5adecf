"""The table of estimates by region, period and topic."""

from collections.abc import Collection

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.errors import IsoglossError
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd, Part
from isogloss.estimate.measures import ENDS, NUMBERS, Measuring
from isogloss.estimate.rows import ALL, WITHHELD, as_rows, empty_periods
from isogloss.estimate.sums import Cube, Mask, with_everyone
from isogloss.estimate.tally import MOODS
from isogloss.estimate.withholding import too_few, withheld_cells
from isogloss.places.atlas import Atlas
from isogloss.privacy import MIN_AUTHORS
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.whereabouts import UNKNOWN

__all__ = ["ALL", "NUMBERS", "by_period", "estimate", "per_resident"]

MAX_CELLS = 10_000_000

# Regions too small to publish are added up in a few pools, as cover for withheld cells.
_POOLS = 8


def estimate(
    crowd: Crowd,
    calendar: Calendar,
    topics: int,
    measuring: Measuring | None = None,
    closed: Collection[str] = (),
) -> pl.DataFrame:
    """Return every period and topic of each region that has enough authors to publish, and one
    withheld row for each smaller region that probably has an author. `closed` regions are withheld
    whatever their size."""
    totals, sure = crowd.total(_sizes)
    large, small = np.flatnonzero(~too_few(totals)), np.flatnonzero(too_few(totals) & (totals > 0))
    regions, periods = pl.Series([ALL, *crowd.regions.gather(large)]), calendar.periods.height
    if len(regions) * (periods + 1) * (topics + 1) > MAX_CELLS:
        raise IsoglossError(
            f"{len(large)} regions, {periods} periods and {topics} topics make over "
            f"{MAX_CELLS:,} cells. Choose a longer --period, fewer --topics, or --since."
        )
    pooling = _pooling(totals, large, small)
    pooled = by_period(crowd, calendar).with_chances(lambda each: with_everyone(each @ pooling))
    doubt = np.zeros(1 + pooling.shape[1])
    doubt[1 : len(regions)] = np.broadcast_to(crowd.doubt, totals.shape)[large]
    sums, numbers = (measuring or Measuring()).measure(pooled, periods, topics, doubt)

    hidden = np.arange(len(doubt)) >= len(regions)
    hidden[1 : len(regions)] = _hidden_places(crowd.regions, totals, sure, closed)[large]
    unlisted = hidden[:, None, None] | too_few(numbers["authors"])
    withheld = withheld_cells(sums.authors, sums.sure_authors, unlisted, empty_periods(calendar))
    names = crowd.regions.gather(small[totals[small] >= 0.5]).rename("region").to_frame()
    rest = names.with_columns(period=pl.lit(ALL), topic=pl.lit(ALL), note=pl.lit(WITHHELD))
    table = as_rows(regions, calendar, numbers, sums.scored, withheld)
    return pl.concat([table, rest], how="diagonal")


def _sizes(part: Part) -> tuple[Cube, Cube]:
    """Each region's authors, and the sum of their squared probabilities."""
    return tuple(each.sum(axis=0, dtype=np.float64) for each in (part.chances, part.chances**2))


def _hidden_places(regions: pl.Series, totals: Cube, sure: Cube, closed: Collection[str]) -> Mask:
    """Withhold among the places alone. `unknown` is no cover, since the record of how many
    authors each signal covers can give its size away."""
    placed = np.flatnonzero(regions != UNKNOWN)
    authors, sure = (
        np.append(each[placed].sum(), each[placed])[:, None, None] for each in (totals, sure)
    )
    hidden = regions.is_in(list(closed)).to_numpy(writable=True)
    unlisted = np.append(False, hidden[placed])[:, None, None]
    hidden[placed] = withheld_cells(authors, sure, unlisted, np.zeros(1, np.bool_))[1:, 0, 0]
    return hidden


def _pooling(totals: np.ndarray, large: np.ndarray, small: np.ndarray) -> csr_array:
    """Map regions to columns: one for each large region, and then the pools."""
    column = np.zeros(len(totals), np.int64)
    column[large] = np.arange(len(large))
    by_size = small[np.argsort(-totals[small], kind="stable")]
    column[by_size] = len(large) + np.arange(len(small)) % _POOLS
    shape = (len(totals), len(large) + min(len(small), _POOLS))
    return from_entries(np.arange(len(totals)), column, totals > 0, shape)


def by_period(crowd: Crowd, calendar: Calendar) -> Crowd:
    """Number the tallies' periods. If a few authors' posts are in none, leave those unscored, or
    the total less the periods would give their mood."""
    numbered, loose = crowd.with_tally(calendar.numbered), pl.col("period").is_null()
    counts = [pl.col("period").count(), pl.col("author").filter(loose).n_unique()]
    dated, loose_authors = numbered.total(lambda part: part.tally.select(counts).row(0))
    if not dated or not 0 < loose_authors < MIN_AUTHORS:
        return numbered
    return numbered.with_tally(lambda tally: tally.with_columns(pl.col("scored", *MOODS) * ~loose))


def per_resident(estimates: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    """Add authors per 100,000 residents, where the region's population is known."""
    peopled = atlas.regions.filter(pl.col("population") > 0)
    residents = pl.col("region").replace_strict(
        peopled["region"], peopled["population"], default=None, return_dtype=pl.Float64
    )
    rates = (
        (pl.col(f"authors{end}") / residents * 100_000).round_sig_figs(4).alias(f"per_100k{end}")
        for end in ENDS
    )
    return estimates.with_columns(rates)
