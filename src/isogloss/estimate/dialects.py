"""Each region's authors of Arabic, by the dialect that they mostly write."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from isogloss.estimate import tally
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.measures import ENDS
from isogloss.estimate.table import ALL, estimate
from isogloss.tasks.locate.whereabouts import Whereabouts


def estimate_dialects(
    chances: NDArray[Any], dialects: Sequence[str], where: Whereabouts
) -> pl.DataFrame | None:
    """`chances` sums each author's posts' probabilities, shape (authors, dialects).

    Return `region`, `dialect`, `authors`, `share` with its interval, and `note`; or None where
    there are too few authors of Arabic. Dialects are counted and withheld just as topics are.
    """
    writers = np.flatnonzero(chances.any(axis=1))
    rows = pl.DataFrame(
        {"author": np.arange(len(writers)), "topic": chances[writers].argmax(axis=1)},
        {"author": pl.Int32, "topic": pl.Int32},
    ).with_columns(
        *(pl.lit(0).alias(name) for name in ("scored", *tally.MOODS)),
        posts=1,
        day=pl.lit(None, pl.Date),
    )
    among = replace(where, chances=where.chances[writers])
    table = estimate(rows, among, Calendar.of(rows, "day"), len(dialects))
    shown = table.filter(
        pl.col("authors").is_not_null().any().over("region"), pl.col("topic") != ALL
    )
    dialect = pl.lit(pl.Series(dialects)).gather(pl.col("topic").cast(pl.Int32)).alias("dialect")
    shares = (f"share{end}" for end in ENDS)
    return shown.select("region", dialect, "authors", *shares, "note") if shown.height else None
