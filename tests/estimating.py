"""Estimates from made-up probabilities, without any text."""

from datetime import UTC, datetime

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from isogloss.estimate import tally
from isogloss.estimate.calendar import Calendar
from isogloss.estimate.crowd import Crowd
from isogloss.estimate.table import estimate
from isogloss.tasks.locate.whereabouts import Whereabouts


def table(chances, author, topic=0, positive=0.5, day=16, measuring=None):
    posts = pl.DataFrame({"author": pl.Series(author, dtype=pl.Int32)}).with_columns(
        topic=pl.lit(np.resize(topic, len(author)).astype(np.int32)),
        p_positive=pl.lit(np.resize(positive, len(author))).fill_nan(None),
        p_negative=0.25,
        created_at=datetime(2020, 3, 1, tzinfo=UTC)
        + pl.duration(days=pl.lit(np.resize(day, len(author))) - 1),
    )
    counted = tally.count(posts, "UTC")
    calendar = Calendar.of(counted.group_by("day").agg(pl.sum("posts")), "week")
    where = Whereabouts(
        pl.Series(list("ABCDEF")[: len(chances[0])]), csr_array(np.float32(chances))
    )
    return estimate(Crowd.of(counted, where), calendar, int(np.max(topic)) + 1, measuring)


def cell(estimates, region, period="all", topic="all"):
    return estimates.filter(region=region, period=period, topic=topic).row(0, named=True)
