"""From stored tallies to the parts of a crowd."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from isogloss.cluster.stream.placing import COVERED
from isogloss.estimate import tally
from isogloss.estimate.crowd import Part
from isogloss.estimate.hours import posting_hours
from isogloss.stats.sparse import from_entries
from isogloss.tasks.dialect import CLASSES

PART_POSTS = 250_000


@dataclass(frozen=True)
class Gathered:
    part: Part
    hours: pl.DataFrame
    locator: dict[str, dict[str, int]]  # as `Located.counts`


# Runs a function on each part, and adds up the results.
Summing = Callable[[Callable[[Gathered], Any]], Any]


def gather(rows: pl.DataFrame, regions: int, timezone: str) -> Gathered:
    """`rows` holds whole authors. Each is taken to be where their last post placed them."""
    rows = rows.with_columns(author=pl.col("who").rank("dense").cast(pl.Int32) - 1)
    order = rows.select("author", "serial").with_row_index().sort("author", "serial")
    authors = rows[order.unique("author", keep="last", maintain_order=True)["index"]]
    entries = authors.select("author", "regions", "chances").explode("regions", "chances")
    entries = entries.with_columns(
        pl.col("regions").fill_null(regions - 1), pl.col("chances").fill_null(1)
    )
    author, region, chance = entries.get_columns()
    chances = from_entries(author, region, chance, (authors.height, regions))
    sums = (pl.col("dialects").list.get(at).sum().alias(name) for at, name in enumerate(CLASSES))
    dialects = (
        rows.drop_nulls("dialects").sort("serial").group_by("author").agg(sums).sort("author")
    )
    covered = authors["covered"].fill_null(0).to_numpy()
    return Gathered(
        Part(tally.count(rows, timezone), chances, dialects),
        posting_hours(rows.lazy(), timezone),
        {
            "labels": dict(authors["label"].drop_nulls().value_counts().rows()),
            "coverage": {
                name: int(np.count_nonzero(covered >> bit & 1)) for bit, name in enumerate(COVERED)
            },
        },
    )
