"""Capital cities beside their regions, as the topics paper shows them."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from isogloss.estimate.calendar import Calendar
from isogloss.estimate.measures import Measuring
from isogloss.estimate.rows import ALL, WITHHELD, as_rows, empty_periods
from isogloss.estimate.sums import add_up, with_everyone
from isogloss.estimate.table import by_period
from isogloss.estimate.withholding import too_few, withheld_cells
from isogloss.places.atlas import Atlas
from isogloss.places.distance import distance_km
from isogloss.stats.sparse import from_entries
from isogloss.tasks.locate.whereabouts import Whereabouts

REACH_KM = 30  # from the centre, so that suburbs count


def in_capitals(towns: pl.DataFrame, where: Whereabouts, atlas: Atlas) -> csr_array:
    """Return each author's chance of being in each region's capital, shape (authors, regions).

    `towns` has `author`, `region`, `lat` and `lon`, and the `part` of the author's presence in
    that region that is there.
    """
    capitals = atlas.capitals.join(
        where.regions.rename("region").to_frame().with_row_index(), "region"
    )
    both = towns.join(capitals, on="region")
    near = both.filter(
        distance_km(*both.select("lat", "lon", "lat_right", "lon_right")) <= REACH_KM
    )
    parts = from_entries(near["author"], near["index"], near["part"], where.chances.shape)
    return csr_array(where.chances.multiply(parts))


def estimate_capitals(
    tally: pl.DataFrame,
    where: Whereabouts,
    towns: pl.DataFrame,
    calendar: Calendar,
    estimates: pl.DataFrame,
    atlas: Atlas,
    measuring: Measuring,
) -> pl.DataFrame:
    """Return the figures by period of each capital with enough authors. A cell is withheld if
    its region's is, or if the two together would describe a few authors outside the capital."""
    chances = in_capitals(towns, where, atlas)
    large = np.flatnonzero(~too_few(chances.sum(axis=0, dtype=np.float64)))
    regions, count = where.regions.gather(large), len(large)
    inside = chances[:, large]
    outside = where.chances[:, large] - inside
    tally = by_period(tally, calendar)
    sums = add_up(tally, with_everyone(hstack([inside, outside])), calendar.periods.height, 0)

    withheld = np.ones(sums.authors.shape, np.bool_)
    for at, region in enumerate(regions, start=1):
        notes = estimates.filter(region=region, topic=ALL)["note"]
        # The region, its capital and its remainder, as a total and two parts.
        authors, sure = (
            np.stack([cube[at] + cube[at + count], cube[at], cube[at + count]])
            for cube in (sums.authors, sums.sure_authors)
        )
        closed = notes.eq_missing(WITHHELD).to_numpy()[:, None]
        withheld[at] = withheld_cells(authors, sure, closed, empty_periods(calendar))[1]
    numbers = measuring.numbers(sums, np.zeros(len(withheld)), tally)
    table = as_rows(
        pl.concat([pl.Series([ALL]), regions]), calendar, numbers, sums.scored, withheld
    )
    named = table.join(atlas.capitals.select("region", "city"), "region", maintain_order="left")
    return named.select("region", "city", "period", *numbers, "note")
