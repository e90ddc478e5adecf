"""Capital cities beside their regions, as the topics paper shows them."""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd, Part
from isogloss.estimate.measures import Measuring
from isogloss.estimate.rows import ALL, WITHHELD, as_rows, empty_periods
from isogloss.estimate.sums import with_everyone
from isogloss.estimate.table import by_period
from isogloss.estimate.withholding import too_few, withheld_cells
from isogloss.places.atlas import Atlas
from isogloss.places.distance import distance_km
from isogloss.stats.sparse import from_entries

REACH_KM = 30  # from the centre, so that suburbs count


def in_capitals(part: Part, capitals: pl.DataFrame) -> csr_array:
    """Return each author's chance of being in each region's capital, shape (authors, regions).

    `capitals` has each region's `index` among the columns.
    """
    assert part.towns is not None
    both = part.towns.join(capitals, on="region")
    near = both.filter(
        distance_km(*both.select("lat", "lon", "lat_right", "lon_right")) <= REACH_KM
    )
    parts = from_entries(near["author"], near["index"], near["part"], part.chances.shape)
    return csr_array(part.chances.multiply(parts))


def estimate_capitals(
    crowd: Crowd,
    calendar: Calendar,
    estimates: pl.DataFrame,
    atlas: Atlas,
    measuring: Measuring,
) -> pl.DataFrame:
    """Return the figures by period of each capital with enough authors. A cell is withheld if
    its region's is, or if the two together would describe a few authors outside the capital."""
    numbered = crowd.regions.rename("region").to_frame().with_row_index()
    capitals = atlas.capitals.join(numbered, "region")
    sizes = crowd.total(lambda part: in_capitals(part, capitals).sum(axis=0, dtype=np.float64))
    large = np.flatnonzero(~too_few(sizes))
    regions, count = crowd.regions.gather(large), len(large)

    def inside_and_outside(part: Part) -> Part:
        inside = in_capitals(part, capitals)[:, large]
        both = hstack([inside, part.chances[:, large] - inside])
        return replace(part, chances=with_everyone(both))

    divided = by_period(crowd, calendar).changed(inside_and_outside)
    sums, numbers = measuring.measure(divided, calendar.periods.height, 0, np.zeros(1 + 2 * count))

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
    table = as_rows(
        pl.concat([pl.Series([ALL]), regions]), calendar, numbers, sums.scored, withheld
    )
    named = table.join(atlas.capitals.select("region", "city"), "region", maintain_order="left")
    return named.select("region", "city", "period", *numbers, "note")
