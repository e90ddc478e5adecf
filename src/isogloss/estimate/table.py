"""The table of estimates by region, period and topic."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from isogloss.errors import IsoglossError
from isogloss.estimate import intervals
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.sums import Sums, add_up
from isogloss.estimate.tally import MOODS
from isogloss.estimate.withholding import MIN_AUTHORS, too_few, withheld_cells
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.whereabouts import Whereabouts

ALL = "all"
MEASURES = ("authors", "share", *MOODS)
NUMBERS = ["posts", *(f"{name}{end}" for name in MEASURES for end in ("", "_low", "_high"))]
MAX_CELLS = 10_000_000

# Regions too small to publish are added up in a few pools, as cover for withheld cells.
_POOLS = 8


def estimate(
    tally: pl.DataFrame, where: Whereabouts, calendar: Calendar, topics: int
) -> pl.DataFrame:
    """Return every period and topic of each region that has enough authors to publish, and one
    withheld row for each smaller region that probably has an author."""
    totals = where.chances.sum(axis=0, dtype=np.float64)
    large, small = np.flatnonzero(~too_few(totals)), np.flatnonzero(too_few(totals) & (totals > 0))
    regions, periods = [ALL, *where.regions.gather(large)], [ALL, *calendar.periods["period"]]
    if len(regions) * len(periods) * (topics + 1) > MAX_CELLS:
        raise IsoglossError(
            f"{len(large)} regions, {len(periods) - 1} periods and {topics} topics make over "
            f"{MAX_CELLS:,} cells. Choose a longer --period, fewer --topics, or --since."
        )
    column = np.zeros(len(totals), np.int64)
    column[large] = np.arange(len(large))
    column[small[np.argsort(-totals[small], kind="stable")]] = (
        len(large) + np.arange(len(small)) % _POOLS
    )
    pooled = from_entries(
        np.arange(len(totals)),
        column,
        totals > 0,
        (len(totals), len(large) + min(len(small), _POOLS)),
    )
    everyone = csr_array(np.ones((where.chances.shape[0], 1), np.float32))
    chances = hstack([everyone, where.chances @ pooled], format="csr")
    dated = tally.join(calendar.days.select("day", period="number"), on="day", how="left")
    sums = add_up(_without_lone_moods(dated), chances, len(periods) - 1, topics)

    notes = pl.Series([None, *calendar.periods["note"]], dtype=pl.String)
    empty = notes.eq_missing("no_data").to_numpy()[:, None]
    unlisted = (np.arange(chances.shape[1]) >= len(regions))[:, None, None]
    withheld = withheld_cells(sums.authors, sums.sure_authors, unlisted, empty)
    region, period, topic = np.indices(withheld[: len(regions)].shape).reshape(3, -1)
    table = pl.DataFrame(
        {
            "region": pl.Series(regions).gather(region),
            "period": pl.Series(periods).gather(period),
            "topic": pl.Series([ALL, *map(str, range(topics))]).gather(topic),
            **{
                name: values[: len(region)]
                for name, values in _numbers(sums, withheld | empty).items()
            },
            "note": notes.gather(period).set(
                pl.Series(withheld.ravel()[: len(region)]), "withheld"
            ),
        }
    )
    names = where.regions.gather(small[totals[small] >= 0.5]).rename("region").to_frame()
    rest = names.with_columns(period=pl.lit(ALL), topic=pl.lit(ALL), note=pl.lit("withheld"))
    return pl.concat([table, rest], how="diagonal")


def _without_lone_moods(tally: pl.DataFrame) -> pl.DataFrame:
    """Leave a few authors' posts that are in no period unscored, or the total less the periods
    would give their mood."""
    loose = tally["period"].is_null()
    if loose.all() or tally["author"].filter(loose).n_unique() >= MIN_AUTHORS:
        return tally
    return tally.with_columns(pl.col("scored", *MOODS) * ~pl.lit(loose))


def _numbers(sums: Sums, blank: np.ndarray) -> dict[str, pl.Series]:
    measures = {"authors": intervals.authors(sums), "share": intervals.share(sums)}
    measures |= {mood: intervals.mood(sums, mood) for mood in MOODS}
    cubes = [sums.posts, *(cube for name in MEASURES for cube in measures[name])]
    numbers = {}
    for name, cube in zip(NUMBERS, cubes, strict=True):
        hidden = blank | too_few(sums.scored) if name.startswith(MOODS) else blank
        # More digits would let the difference of two large cells show a few authors' mood.
        digits = 5 if name.startswith("share") else 3
        numbers[name] = pl.Series(
            np.where(hidden, np.nan, cube).ravel().round(digits), nan_to_null=True
        )
    return numbers
