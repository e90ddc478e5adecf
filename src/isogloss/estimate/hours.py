"""Whether a collection starts or stops in the middle of a day."""

from datetime import date

import polars as pl

_LEAST_HOURS = 3
_LEAST_POSTS = 12  # that a usual day would have had in those hours


def posting_hours(posts: pl.LazyFrame, timezone: str) -> pl.DataFrame:
    """Return each `day`'s `posts`, and the idle hours `before` the first and `after` the last."""
    moment = pl.col("created_at").dt.convert_time_zone(timezone).dt
    hour = moment.hour() + moment.minute() / 60
    return (
        posts.drop_nulls("created_at")
        .group_by(day=moment.date())
        .agg(posts=pl.len(), before=hour.min(), after=24 - hour.max())
        .collect()
    )


def merged_hours(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([left, right]).group_by("day").agg(pl.sum("posts"), pl.min("before", "after"))


def cut_days(hours: pl.DataFrame, first: date, last: date) -> list[date]:
    """Return the first day if it starts much later than the others do, and the last likewise."""

    def is_cut(day: date, idle: str) -> bool:
        is_own = pl.col("day") == day
        missed = pl.col(idle).filter(is_own).first() - pl.col(idle).filter(~is_own).median()
        expected = pl.col("posts").filter(~is_own).median() * missed / 24
        span = hours.filter(pl.col("day").is_between(first, last))
        return bool(span.select((missed >= _LEAST_HOURS) & (expected >= _LEAST_POSTS)).item())

    return [day for day, idle in ((first, "before"), (last, "after")) if is_cut(day, idle)]
