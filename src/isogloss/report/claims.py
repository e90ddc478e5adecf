"""What the intervals allow a sentence to claim."""

from statistics import NormalDist
from typing import Any

import polars as pl
from markupsafe import Markup, escape

from isogloss.stats.metrics import Z_90

FALSE_DISCOVERIES = 0.05
_STEADY_AUTHORS = 30  # with fewer, a few accounts posting alike can pass for a difference
_NAMED = 3

Row = dict[str, Any]


def is_above(one: Row, other: Row, measure: str) -> bool:
    # A count's interval leaves out sampling, yet a lead that chance could give is no news.
    lead, both = one[measure] - other[measure], one[measure] + other[measure]
    if measure == "authors" and lead < Z_90 * both**0.5:
        return False
    return bool(one[f"{measure}_low"] > other[f"{measure}_high"])


def leaders(cells: pl.DataFrame, measure: str) -> tuple[list[Row], bool]:
    """Return the fewest rows that stand clear above all the rest, and whether any do.

    Where no three do, the three largest are returned.
    """
    ranked = cells.drop_nulls(measure).sort(measure, descending=True, maintain_order=True)
    rows = ranked.to_dicts()
    for count in range(1, min(len(rows), _NAMED) + 1):
        if all(is_above(top, row, measure) for top in rows[:count] for row in rows[count:]):
            return rows[:count], True
    return rows[:_NAMED], False


def outliers(cells: pl.DataFrame, overall: pl.DataFrame, measure: str) -> pl.DataFrame:
    """Return the cells that differ from their topic's `overall` figure.

    Bonferroni's correction allows for every cell that was looked at. The difference that concerns
    the most people comes first.
    """
    value, low, high = (pl.col(measure + end) for end in ("", "_low", "_high"))
    gap = value - pl.col("overall")
    # Intervals are lopsided, so the arm that faces the overall figure is the one that counts.
    arm, reach = pl.when(gap > 0).then(value - low).otherwise(high - value), (high - low) / 2
    tested = (
        cells.filter(pl.col("authors") >= _STEADY_AUTHORS)
        .join(overall.select("topic", overall=value, reach=reach), on="topic")
        .drop_nulls([measure, "overall"])
        .with_columns(gap=gap, z=Z_90 * gap.abs() / (arm**2 + pl.col("reach") ** 2 + 1e-9).sqrt())
    )
    looks = max(cells.height, 1)
    bar = NormalDist().inv_cdf(1 - FALSE_DISCOVERIES / 2 / looks)
    return tested.filter(pl.col("z") > bar).sort(-gap.abs() * pl.col("authors"), "region")


def percent(rate: float | None) -> str:
    if rate is None:
        return "–"
    if 0 < rate < 0.0005:
        return "<0.1%"
    return f"{rate:.1%}" if 0 < rate < 0.0995 else f"{rate:.0%}"


def ranged(row: Row, measure: str, whole: float = 1) -> Markup:
    """Write a share with its interval, as in "21% (19–23%)"."""
    value, low, high = (percent(row[measure + end] / whole) for end in ("", "_low", "_high"))
    if low == high:
        return escape(value)
    return Markup('{} <span class="range">({}–{})</span>').format(value, low[:-1], high)


def named(name: str) -> Markup:
    """Set a user's text apart, so that it is escaped and cannot reorder the sentence."""
    return Markup("<b><bdi>{}</bdi></b>").format(name)


def quoted(name: str) -> Markup:
    return Markup('<span class="quoted">“{}”</span>').format(named(name))


def listed(items: list[Markup]) -> Markup:
    *first, last = items
    return Markup(", ").join(first) + " and " + last if first else last
